/** A registry's namespace: names in different ecosystems never match. */
export type Ecosystem = "npm" | "pypi" | "go" | "cargo" | "maven" | "nuget" | "composer" | "gem" | "pub" | "other";

export type RequirementKind = "runtime" | "peer" | "optional" | "indirect" | "dev";

export interface Requirement {
  name: string;
  /** As written; empty when any will do. */
  version: string;
  kind: RequirementKind;
  /** What the code calls it, when that is not its name. */
  alias?: string;
  /** The folder it is taken from, relative to the manifest. */
  path?: string;
  /** Taken from a repository or a workspace, not from a registry. */
  fromSource?: boolean;
  /** The entry of an enclosing manifest's `catalog` that completes it. */
  catalogKey?: string;
}

/** Takes the place of a requirement, in the manifests of a workspace. */
export interface Override {
  name: string;
  /** The only version, or repository, for which it does. */
  version?: string;
  by: Partial<Requirement>;
}

/** One for the very version comes before one for any. */
export function overrideFor(
  { name, version }: Pick<Requirement, "name" | "version">,
  overrides: readonly Override[],
): Override | undefined {
  const bare = (text: string): string => text.replace(/(?:\.git)?\/?$/, "");
  const named = overrides.filter((override) => override.name === name);
  return (
    named.find((each) => each.version && bare(each.version) === bare(version)) ?? named.find((each) => !each.version)
  );
}

type Inheritable = "version" | "description" | "isPrivate";

/** What one manifest says. Paths are relative to its folder. */
export interface Manifest {
  name?: string;
  version?: string;
  description?: string;
  /** It declares that it is never sent to a registry. */
  isPrivate?: boolean;
  requires: Requirement[];
  /** Folders, or globs of folders, that hold more manifests. */
  members?: string[];
  /** Requirements declared once for the manifests in and below its folder. */
  catalog?: Map<string, Requirement>;
  /** Keys of `catalog` that are asked for together, under one key. */
  bundles?: Map<string, string[]>;
  overrides?: Override[];
  /** Cargo: the fields that it takes from its workspace, and those that a workspace offers. */
  inherits?: Inheritable[];
  defaults?: Pick<Manifest, Inheritable>;
  /** Maven: its parent's name and likely folder, and the names of the BOMs that it imports. */
  parent?: { name: string; folder: string };
  boms?: string[];
  /** Gradle: the ids of the plugins that it applies, and its own if it is a convention plugin. */
  plugins?: string[];
  pluginId?: string;
  /** Gradle: the folders of the convention plugins that it builds. */
  pluginFolders?: string[];
  /** Values for `${name}`, here and in the manifests below. */
  variables?: Map<string, string>;
  /** Folders that module names start from, each for the names with its prefix. */
  sourceRoots?: { prefix: string; folder: string }[];
  /** What importing the package by its bare name loads, best first. */
  mains?: string[];
  /** The name that code imports it by, when that is not its name. */
  importName?: string;
  /** Cargo: paths in `use` start at the crate's root, as they did in the 2015 edition. */
  hasRootedPaths?: boolean;
  /** Files that are run; for Python, modules. */
  programs?: string[];
  /** npm's subpath maps, as written. */
  exports?: unknown;
  imports?: unknown;
}

/** `path` is the manifest's own, for the formats that take a name or a meaning from it. Throws on bad syntax. */
export type ManifestParser = (text: string, path: string) => Manifest;

// Manifests are edited by hand, so any field may have any type.

export type Fields = Record<string, unknown>;

/** The table at a path of keys; empty when there is none. */
export function tableAt(value: unknown, ...keys: string[]): Fields {
  const table = typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Fields) : {};
  const [key, ...rest] = keys;
  return key === undefined ? table : tableAt(table[key], ...rest);
}

export function textOf(value: unknown): string | undefined {
  return typeof value === "string" ? value.trim() || undefined : undefined;
}

/** A list as it is, and a lone value as a list of one. */
export function itemsOf(value: unknown): unknown[] {
  return value === undefined || value === null ? [] : [value].flat();
}

export function textsOf(value: unknown): string[] {
  return itemsOf(value).flatMap((item) => textOf(item) ?? []);
}

export function identityOf(table: Fields): Pick<Manifest, "name" | "version" | "description"> {
  return { name: textOf(table.name), version: textOf(table.version), description: textOf(table.description) };
}

/** For a text whose lines are never cited by number, so that a lone CR may end one, as it does for pip. */
export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

/** The contents of the string literals in a piece of code. */
export function literalsIn(code: string): string[] {
  return [...code.matchAll(/"([^"\n]*)"|'([^'\n]*)'/g)].map((match) => match[1] ?? match[2] ?? "");
}

export function withoutHashComments(code: string): string {
  return code.replace(/("[^"\n]*"|'[^'\n]*')|#.*/g, "$1");
}

/** The root element, in Bun's compact shape. Build tools accept HTML's entities, which XML does not define. */
export function xmlRoot(text: string): Fields {
  const document = Bun.XML.parse(text.trimStart().replace(/&(?!(?:amp|lt|gt|quot|apos);|#)\w+;/g, " "));
  return tableAt(Object.values(document)[0]);
}

/** An element's text, with or without attributes; the last, when it is repeated. */
export function xmlText(element: unknown): string | undefined {
  const last = itemsOf(element).at(-1);
  return textOf(last) ?? textOf(tableAt(last)["#text"]);
}

/** Each child's text, by its name. */
export function xmlVariables(element: unknown): [string, string][] {
  return Object.entries(tableAt(element)).flatMap(([name, child]) => {
    const value = xmlText(child);
    return value === undefined ? [] : [[name, value]];
  });
}
