import { foldersUpFrom, pathFrom } from "../../../base/folders.ts";
import type { Job } from "../../../base/job.ts";
import { folderOf } from "../../../base/paths.ts";
import type { Parsed, ParsedFiles } from "../../../files/parsed-files.ts";
import type { Layout } from "../../../graph/modules/layout.ts";
import { itemsOf, tableAt, textOf, textsOf } from "../../../workspace/manifest-formats/manifest.ts";
import { firstFound } from "../../shared/resolve/resolver.ts";

/** The options that bear on resolution, after `extends`. Folders are relative to the project. */
export interface Tsconfig {
  baseUrl?: string;
  /** `folder` is that of the file which declares them. */
  paths?: { folder: string; patterns: Record<string, unknown> };
  rootDir?: string;
  rootDirs?: string[];
  outDir?: string;
}

const CONFIG_NAMES = ["tsconfig.json", "jsconfig.json"];
const MAX_FILES_IN_A_CHAIN = 32;
/** Stands for the folder of the config that is being compiled, wherever in the chain it is written. */
const CONFIG_DIR = /^\$\{configDir\}/;

const parseConfig = (text: string): Record<string, unknown> => tableAt(text.trim() && Bun.JSONC.parse(text));

/** A project's `tsconfig.json` and `jsconfig.json` files, each read when first needed. */
export class Tsconfigs {
  private readonly consulted = new Map<string, Parsed<Record<string, unknown>>>();
  private readonly byFolder = new Map<string, Tsconfig>();

  constructor(
    private readonly files: ParsedFiles,
    private readonly layout: Layout,
  ) {}

  /** Whether every file that was consulted, or looked for in vain, is as it was. */
  isCurrent({ disk }: Job): boolean {
    return [...this.consulted].every(
      ([path, parsed]) => this.files.read(this.layout.project, path, parseConfig, disk) === parsed,
    );
  }

  reportProblems(job: Job): void {
    for (const [path, { problem }] of this.consulted) {
      if (problem)
        job.omit(`${this.layout.project.label}: ${path} could not be parsed, so its path aliases are unknown.`);
    }
  }

  /** The nearest config, with the folder it is in. */
  governing(folder: string): Tsconfig & { folder: string } {
    const candidates = foldersUpFrom(folder).flatMap((above) => CONFIG_NAMES.map((name) => pathFrom(above, name)));
    const path = this.layout.first(candidates);
    if (path === undefined) return { folder: "" };
    return {
      ...this.byFolder.getOrInsertComputed(folderOf(path), () => this.withReferences(path)),
      folder: folderOf(path),
    };
  }

  /** The folder or file that a `paths` target means. */
  static target(config: Tsconfig & { folder: string }, written: string): string {
    if (CONFIG_DIR.test(written)) return pathFrom(config.folder, written.replace(CONFIG_DIR, "."));
    return pathFrom(config.baseUrl ?? config.paths?.folder ?? "", written);
  }

  /** Scaffolds often leave `tsconfig.json` as a list of references, with the aliases in `tsconfig.app.json` beside it. */
  private withReferences(path: string): Tsconfig {
    const folder = folderOf(path);
    const beside = itemsOf(this.read(path)?.references)
      .map((reference) => pathFrom(folder, textOf(tableAt(reference).path) ?? ""))
      .filter((reference) => folderOf(reference) === folder && this.layout.has(reference));
    const configs = [path, ...beside].map((config) => this.flattened(config, folder, new Set()));
    return configs.find(({ paths, baseUrl }) => paths || baseUrl !== undefined) ?? configs[0] ?? {};
  }

  private flattened(path: string, configDir: string, seen: Set<string>): Tsconfig {
    if (seen.has(path) || seen.size >= MAX_FILES_IN_A_CHAIN) return {};
    seen.add(path);
    const folder = folderOf(path);
    const json = this.read(path);
    const bases = textsOf(json?.extends).flatMap((base) => this.locateBase(folder, base) ?? []);
    const config: Tsconfig = Object.assign({}, ...bases.map((base) => this.flattened(base, configDir, seen)));
    const options = tableAt(json, "compilerOptions");
    const place = (written: string): string =>
      pathFrom(CONFIG_DIR.test(written) ? configDir : folder, written.replace(CONFIG_DIR, "."));
    for (const key of ["baseUrl", "rootDir", "outDir"] as const) {
      const written = options[key];
      if (written !== undefined) config[key] = typeof written === "string" ? place(written) : undefined;
    }
    if (options.rootDirs !== undefined) config.rootDirs = textsOf(options.rootDirs).map(place);
    if (options.paths !== undefined) config.paths = { folder, patterns: tableAt(options.paths) };
    return config;
  }

  /** A base is a relative path, or lies in a package: one of the project's own, or an installed one. */
  private locateBase(folder: string, base: string): string | undefined {
    const member = this.layout.packagesIn("npm").find(({ name }) => name && `${base}/`.startsWith(`${name}/`));
    const places = base.startsWith(".")
      ? [pathFrom(folder, base)]
      : member
        ? [pathFrom(member.folder, base.slice(member.name?.length))]
        : foldersUpFrom(folder).map((above) => pathFrom(above, "node_modules", base));
    const spellings = (place: string): string[] =>
      place.endsWith(".json") ? [place] : [`${place}.json`, pathFrom(place, "tsconfig.json")];
    const inProject = places.filter((place) => !place.startsWith("../"));
    return firstFound(inProject.flatMap(spellings), (path) => this.read(path) && path);
  }

  private read(path: string): Record<string, unknown> | undefined {
    return this.consulted.getOrInsertComputed(path, () => this.files.read(this.layout.project, path, parseConfig))
      .value;
  }
}
