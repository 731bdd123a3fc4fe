import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { checkout, packagePath } from "./pack.ts";

interface Manifest {
  version: string;
  license?: string;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
}

/** Packages whose files are packed, and so are in no bundler's list of modules. */
const PACKED = /tree-sitter|ripgrep/;

const manifestAt = (folder: string): Manifest => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

/** THIRD-PARTY-NOTICES.md, then the licence of every package in the executable. `modules` are the inputs of it and its page. */
export function thirdPartyNotices(modules: string[]): string {
  const { dependencies, devDependencies } = manifestAt(checkout);
  const packed = Object.keys({ ...dependencies, ...devDependencies }).filter((name) => PACKED.test(name));
  const bundled = modules.flatMap(
    (path) => /node_modules\/((?:.*node_modules\/)?(?:@[^/]+\/)?[^/]+)/.exec(path.replaceAll("\\", "/"))?.[1] ?? [],
  );
  const sections = [...new Set([...packed, ...bundled])].sort().map((name) => {
    const folder = packagePath(name);
    const { version, license = "see below" } = manifestAt(folder);
    const texts = readdirSync(folder)
      .filter((file) => /^(licen[cs]e|notice|copying)/i.test(file))
      .map((file) => readFileSync(join(folder, file), "utf8").trim());
    return [`## ${name} ${version} (${license})`, ...texts].join("\n\n");
  });
  return `${[readFileSync(join(checkout, "THIRD-PARTY-NOTICES.md"), "utf8").trim(), ...sections].join("\n\n")}\n`;
}
