// Where each package manager puts what it installs.
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import type { Config } from "../config.ts";
import { parseGoMod } from "../manifest-formats/go.ts";
import type { Folder, Installed } from "./folder.ts";

type Finder = (folder: Folder, config: Config) => Installed[];

/** A name from a manifest becomes a path, and so must not lead out of the folder that it is joined to. */
const isPlainPath = (name: string): boolean =>
  name.split("/").every((segment) => /^[\w@~+-][\w.@~+!-]*$/.test(segment));

const jsonVersion = (text: string): string => /"version"\s*:\s*"([^"]+)"/.exec(text)?.[1] ?? "";

const nodeModules: Finder = (folder) => {
  if (!folder.names.includes("node_modules")) return [];
  const modules = folder.at("node_modules");
  return modules.names
    .flatMap((name) => (name.startsWith("@") ? modules.at(name).names.map((inner) => `${name}/${inner}`) : [name]))
    .filter(isPlainPath)
    .map((name) => ({
      name,
      ecosystem: "npm",
      path: modules.at(name).path,
      version: () => jsonVersion(modules.at(name).text("package.json")),
    }));
};

/** An environment is a folder with a `pyvenv.cfg`. Each distribution's `RECORD` lists the files that it installed. */
const virtualEnvironments: Finder = (folder) =>
  folder
    .subfolders()
    .filter(({ name }) => /env/i.test(name))
    .filter((environment) => environment.names.includes("pyvenv.cfg") || environment.names.includes("lib"))
    .flatMap((environment) => [...environment.at("lib").subfolders(), environment.at("Lib")])
    .map((library) => library.at("site-packages"))
    .flatMap((site) =>
      site.names.flatMap((info): Installed[] => {
        const [, name, version = ""] = /^(.+?)-([^-]+)\.dist-info$/.exec(info) ?? [];
        if (name === undefined) return [];
        const recorded =
          site
            .at(info)
            .text("RECORD")
            .match(/^[^,\n]+\.pyi?(?=,)/gm) ?? [name, `${name}.py`].filter((own) => site.names.includes(own));
        const tops = [...new Set(recorded.map((path) => path.split("/")[0] as string))].filter(isPlainPath);
        const modules = tops.filter((top) => !top.startsWith("_"));
        const [top] = modules.length === 1 ? modules : tops.length === 1 ? tops : [];
        const place = top && !top.endsWith(".py") ? { path: site.at(top).path } : { path: site.path, only: tops };
        const aliases = tops.map((own) => own.replace(/\.pyi?$/, ""));
        return tops.length > 0
          ? [{ name: name.replaceAll("_", "-"), aliases, ecosystem: "pypi", version: () => version, ...place }]
          : [];
      }),
    );

const tomlVersion = (text: string): string => /^version\s*=\s*"([^"]+)"/m.exec(text)?.[1] ?? "";

const vendored: Finder = (folder) => {
  if (!folder.names.includes("vendor")) return [];
  const vendor = folder.at("vendor");
  const go = [...vendor.text("modules.txt").matchAll(/^# (\S+) (v\S+)/gm)].map(([, name = "", version = ""]) => ({
    ...goNames(name),
    version: () => version,
    path: vendor.at(name).path,
  }));
  const others = vendor.subfolders().flatMap((one): Installed[] => {
    if (one.names.includes("Cargo.toml")) {
      const name = one.name.replace(/-\d+\.\d+\.\d.*/, "");
      return [{ name, ecosystem: "cargo", path: one.path, version: () => tomlVersion(one.text("Cargo.toml")) }];
    }
    return one.subfolders().flatMap((inner): Installed[] => {
      const name = `${one.name}/${inner.name}`;
      const version = (): string => {
        const all = vendor.at("composer").text("installed.json");
        return jsonVersion(all.slice(Math.max(0, all.indexOf(`"name": "${name}"`))));
      };
      return inner.names.includes("composer.json") ? [{ name, ecosystem: "composer", path: inner.path, version }] : [];
    });
  });
  const gems = vendor
    .at("bundle", "ruby")
    .subfolders()
    .flatMap((ruby) => ruby.at("gems").subfolders())
    .flatMap((gem): Installed[] => {
      const [, name, version = ""] = /^(.+?)-(\d.*)$/.exec(gem.name) ?? [];
      return name ? [{ name, ecosystem: "gem", path: gem.path, version: () => version }] : [];
    });
  return [...go.filter(({ name }) => isPlainPath(name) && vendor.at(name).exists), ...others, ...gems];
};

/** `github.com/go-chi/chi/v5` also answers to `chi`. */
function goNames(name: string): Pick<Installed, "name" | "aliases" | "ecosystem"> {
  return { name, aliases: [name.replace(/[/.]v\d+$/, "").replace(/.*\//, "")], ecosystem: "go" };
}

/** The cache writes each capital as `!` and the small letter, for file systems that ignore case. */
const goModuleCache: Finder = (folder, { env }) => {
  if (!folder.names.includes("go.mod")) return [];
  const cache = env.GOMODCACHE || join(env.GOPATH?.split(delimiter)[0] || join(homedir(), "go"), "pkg", "mod");
  return parseGoMod(folder.text("go.mod"), "go.mod").requires.flatMap(({ name, alias, version, path }) => {
    const escaped = `${name}@${version}`.replace(/[A-Z]/g, (capital) => `!${capital.toLowerCase()}`);
    const module = folder.shared(join(cache, escaped));
    const isThere = path === undefined && isPlainPath(`${name}@${version}`) && module.exists;
    return isThere ? [{ ...goNames(alias ?? name), version: () => version, path: module.path, isShared: true }] : [];
  });
};

const cargoRegistry: Finder = (folder, { env }) => {
  if (!folder.names.includes("Cargo.lock")) return [];
  const registries = folder.shared(join(env.CARGO_HOME || join(homedir(), ".cargo"), "registry", "src")).subfolders();
  const locked = folder.text("Cargo.lock").matchAll(/^name = "([\w-]+)"\r?\nversion = "([\w.+-]+)"\r?\nsource = /gm);
  // The lock file has a crate's versions in rising order, and the newest is the one that is usually meant.
  return [...locked].reverse().flatMap(([, name = "", version = ""]): Installed[] => {
    const crate = registries.map((registry) => registry.at(`${name}-${version}`)).find(({ exists }) => exists);
    return crate ? [{ name, ecosystem: "cargo", version: () => version, path: crate.path, isShared: true }] : [];
  });
};

export const FINDERS = [nodeModules, virtualEnvironments, vendored];
export const SHARED_FINDERS = [goModuleCache, cargoRegistry];
