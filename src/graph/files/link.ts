import type { ModuleFile } from "../modules/layout.ts";

/**
 * - `import`: an import that names the file, or names its package and uses something that it defines.
 * - `package`: an import of its whole package that uses only other files.
 * - `sibling`: a use of something that it defines, which needs no import.
 * - `submodule`: Rust's `mod x;`.
 * - `asset`: a Unity GUID.
 */
export type LinkKind = "import" | "package" | "sibling" | "submodule" | "asset";

/** One file's dependence on another. */
export interface FileLink {
  from: ModuleFile;
  to: ModuleFile;
  kind: LinkKind;
  /** In `from`. */
  line: number;
  /** What `from` uses, where that is what made the link. */
  name?: string;
}

/** How a row that is about another project names a file. */
export function nameFrom(viewer: ModuleFile, file: ModuleFile): string {
  return viewer.project.path === file.project.path ? file.path : `${file.project.label}:${file.path}`;
}

/** What `from` does, as in `line 3 imports src/db.ts`. */
export function describeLink({ from, to, kind, line, name }: FileLink): string {
  const verbs: Record<LinkKind, string> = {
    import: name ? `imports ${name} of` : "imports",
    package: "imports the package of",
    sibling: `uses ${name} of`,
    submodule: "declares",
    asset: "refers to",
  };
  return `line ${line} ${verbs[kind]} ${nameFrom(from, to)}`;
}
