import { folderOf } from "../../../base/paths.ts";
import { valueless } from "../../../graph/trace/resolve/names.ts";
import type { SourceFile } from "../../../graph/trace/resolve/source-file.ts";
import { names } from "../../shared/resolve/library.ts";
import type { Rules } from "../../shared/resolve/rules.ts";
import { external } from "../../shared/resolve/values.ts";
import { GoResolver } from "./imports.ts";

/** A file's imports of its own project, by the names that their packages declare. */
function importsByPackage({ modules, path, project }: SourceFile): Map<string | undefined, string> {
  const { index } = modules;
  return new Map(
    index.contentOf(path)?.imports.flatMap(({ source }) =>
      modules
        .resolve(path, source)
        .filter((file) => file.project.path === project.path)
        .map((file) => [index.fileAt(file.path)?.header?.package, source] as const),
    ),
  );
}

export const go: Partial<Rules> = {
  imports: (around) => new GoResolver(around),
  importsName: "namespaces",
  compilesPackagesWhole: true,
  offers({ name, shortName, signature, exported }) {
    const leadsTo = signature.slice(
      signature.indexOf(shortName, signature.startsWith("func (") ? signature.indexOf(")") : 0) + shortName.length,
    );
    if (name === shortName) return /^(?:init|main|_)$/.test(name) ? [] : [{ mention: name, leadsTo }];
    // A method may be declared apart from its type, so naming the type does not lead to its file.
    const owner = exported ? name.slice(0, name.indexOf(".")) : undefined;
    return signature.startsWith("func") ? [{ mention: `.${shortName}`, owner, leadsTo }] : [];
  },
  // One for each platform or build tag. Two commands in a folder may both have a `main`.
  partKey: (path, { name }) =>
    /^(?:main|init)$/.test(name) ? undefined : `${folderOf(path)} ${path.endsWith("_test.go")}`,
  // An import is declared under the name that its path suggests, which its package need not have.
  unbound({ name, from }) {
    const source = from.program.once(importsByPackage, from).get(name);
    return source === undefined ? undefined : valueless({ kind: "package", from, source });
  },
  isTyped: true,
  isStructural: true,
  hasOutsideMembers: true,
  library: {
    loopsOverKeys: true,
    keeping: names("Clone"),
    passing: names("OnceValue OnceValues"),
    // The first variable of a loop over a slice is the index.
    elementOf(items) {
      if (items.kind !== "external") return undefined;
      return items.name === "slice" ? external("int") : items.name === "Seq" ? items.args[0] : undefined;
    },
  },
};
