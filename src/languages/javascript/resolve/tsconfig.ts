import { foldersUpFrom, pathFrom } from "../../../base/folders.ts";
import type { Job } from "../../../base/job.ts";
import { folderOf } from "../../../base/paths.ts";
import { quoted } from "../../../base/text.ts";
import type { Parsed, ParsedFiles } from "../../../files/parsed-files.ts";
import type { Layout } from "../../../graph/modules/layout.ts";
import { itemsOf, tableAt, textOf, textsOf } from "../../../workspace/manifest-formats/manifest.ts";
import { anyGlob } from "../../../workspace/root.ts";
import { firstFound } from "../../shared/resolve/resolver.ts";
import { exportedTargets } from "./npm-entries.ts";

/** The options that bear on resolution, after `extends`. Folders are relative to the project. */
export interface Tsconfig {
  baseUrl?: string;
  /** `folder` is that of the file which declares them. */
  paths?: { folder: string; patterns: Record<string, unknown> };
  rootDir?: string;
  rootDirs?: string[];
  outDir?: string;
  /** Which files it compiles. */
  files?: string[];
  include?: string[];
  exclude?: string[];
}

/** A config that may govern a file, with the folder it is in. */
interface Candidate extends Tsconfig {
  path: string;
  folder: string;
  compiles(file: string): boolean;
}

const CONFIG_NAMES = ["tsconfig.json", "jsconfig.json"];
const MAX_FILES_IN_A_CHAIN = 32;
/** Stands for the folder of the config that is being compiled, wherever in the chain it is written. */
const CONFIG_DIR = /^\$\{configDir\}/;

const withAllBelow = (pattern: string): string[] =>
  /\*[^/]*$/.test(pattern) ? [pattern] : [pattern, pathFrom(pattern, "**")];

const parseConfig = (text: string): Record<string, unknown> => tableAt(text.trim() && Bun.JSONC.parse(text));

/** A project's `tsconfig.json` and `jsconfig.json` files, each read when first needed. */
export class Tsconfigs {
  private readonly consulted = new Map<string, Parsed<Record<string, unknown>>>();
  private readonly byFolder = new Map<string, Candidate[]>();
  /** Each config with a base that is nowhere to be found. */
  private readonly missingBases = new Map<string, string>();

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
    for (const [path, base] of this.missingBases)
      job.omitFile(
        { project: this.layout.project, path },
        `extends ${quoted(base)}, which was not found, so aliases from there are unknown`,
      );
  }

  /** Of the nearest config and those that it refers to, the first that compiles the file. */
  governing(folder: string, file?: string): Tsconfig & { folder: string; path?: string } {
    const candidates = this.byFolder.getOrInsertComputed(folder, () => {
      const nearest = this.layout.first(CONFIG_NAMES.map((name) => pathFrom(folder, name)));
      return nearest === undefined ? [] : this.withReferences(nearest);
    });
    if (candidates.length === 0) return folder === "" ? { folder } : this.governing(folderOf(folder), file);
    const compiling = file === undefined ? [] : candidates.filter(({ compiles }) => compiles(file));
    // Scaffolds often leave `tsconfig.json` as a list of references, with the aliases in `tsconfig.app.json` beside it.
    const choices = compiling.length > 0 ? compiling : candidates.filter((config) => config.folder === folder);
    return choices.find(({ paths, baseUrl }) => paths || baseUrl !== undefined) ?? (choices[0] as Candidate);
  }

  /** The folder or file that a `paths` target means. */
  static target(config: Tsconfig & { folder: string }, written: string): string {
    if (CONFIG_DIR.test(written)) return pathFrom(config.folder, written.replace(CONFIG_DIR, "."));
    return pathFrom(config.baseUrl ?? config.paths?.folder ?? "", written);
  }

  private withReferences(first: string): Candidate[] {
    const paths = new Set([first]);
    for (const path of paths) {
      for (const reference of itemsOf(this.read(path)?.references)) {
        const place = pathFrom(folderOf(path), textOf(tableAt(reference).path) ?? "");
        paths.add(this.layout.first([place, pathFrom(place, "tsconfig.json")]) ?? first);
      }
    }
    return [...paths].map((path) => {
      const config = this.flattened(path, folderOf(path), new Set());
      const { files, include = files ? [] : [folderOf(path)], exclude = [] } = config;
      const [isIncluded, isExcluded] = [
        anyGlob(include.flatMap(withAllBelow), false),
        anyGlob(exclude.flatMap(withAllBelow), false),
      ];
      const compiles = (file: string): boolean => files?.includes(file) || (isIncluded(file) && !isExcluded(file));
      return { ...config, path, folder: folderOf(path), compiles };
    });
  }

  private flattened(path: string, configDir: string, seen: Set<string>): Tsconfig {
    if (seen.has(path) || seen.size >= MAX_FILES_IN_A_CHAIN) return {};
    seen.add(path);
    const folder = folderOf(path);
    const json = this.read(path);
    const bases = textsOf(json?.extends).flatMap((base) => {
      const found = this.locateBase(folder, base);
      if (found === undefined) this.missingBases.set(path, base);
      return found ?? [];
    });
    const config: Tsconfig = Object.assign({}, ...bases.map((base) => this.flattened(base, configDir, seen)));
    const options = tableAt(json, "compilerOptions");
    const place = (written: string): string =>
      pathFrom(CONFIG_DIR.test(written) ? configDir : folder, written.replace(CONFIG_DIR, "."));
    for (const key of ["baseUrl", "rootDir", "outDir"] as const) {
      const written = options[key];
      if (written !== undefined) config[key] = typeof written === "string" ? place(written) : undefined;
    }
    for (const key of ["files", "include", "exclude"] as const)
      if (json?.[key]) config[key] = textsOf(json[key]).map(place);
    if (options.rootDirs !== undefined) config.rootDirs = textsOf(options.rootDirs).map(place);
    if (options.paths !== undefined) config.paths = { folder, patterns: tableAt(options.paths) };
    return config;
  }

  /** A base is a relative path, or lies in a package: one of the project's own, or an installed one. */
  private locateBase(folder: string, base: string): string | undefined {
    const [, name = "", rest = ""] = /^((?:@[^/]+\/)?[^/]+)(.*)/.exec(base) ?? [];
    const member = this.layout.packagesIn("npm").find((found) => found.name === name);
    const packages = member
      ? [member.folder]
      : foldersUpFrom(folder).map((above) => pathFrom(above, "node_modules", name));
    const inPackage = (top: string): string[] => {
      const { exports, tsconfig } = this.read(pathFrom(top, "package.json")) ?? {};
      const targets = [...exportedTargets(exports, `.${rest}`), ...(rest ? [] : textsOf(tsconfig)), `.${rest}`];
      return targets.map((target) => pathFrom(top, target)).filter((place) => !/\.[cm]?[jt]s$/.test(place));
    };
    const places = /^\.\.?(?:\/|$)/.test(base) ? [pathFrom(folder, base)] : packages.flatMap(inPackage);
    const spellings = (place: string): string[] =>
      place.endsWith(".json") ? [place] : [`${place}.json`, pathFrom(place, "tsconfig.json")];
    const inProject = places.filter((place) => !place.startsWith("../"));
    return firstFound(inProject.flatMap(spellings), (path) => {
      const exists = this.read(path) ?? this.consulted.get(path)?.problem;
      return exists ? path : undefined;
    });
  }

  private read(path: string): Record<string, unknown> | undefined {
    return this.consulted.getOrInsertComputed(path, () => this.files.read(this.layout.project, path, parseConfig))
      .value;
  }
}
