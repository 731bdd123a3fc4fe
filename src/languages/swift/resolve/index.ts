import { fileNameOf, isInside } from "../../../base/paths.ts";
import { valueAt } from "../../../graph/trace/resolve/evaluate.ts";
import type { Lookup } from "../../../graph/trace/resolve/names.ts";
import type { Entity } from "../../../graph/trace/resolve/source-file.ts";
import { isVendored } from "../../../syntax/file-role.ts";
import { names } from "../../shared/resolve/library.ts";
import { declarationsOf } from "../../shared/resolve/project-wide.ts";
import type { Resolver, Surroundings } from "../../shared/resolve/resolver.ts";
import { fitsWithCallables, type Rules } from "../../shared/resolve/rules.ts";
import { identityOf, type Meaning, type Value } from "../../shared/resolve/values.ts";

/** A Swift module is a target's folder: `Sources/Name` or `Tests/Name` by the package manager's convention. */
const swiftResolver = ({ layout }: Surroundings): Resolver => {
  const targetOf = (path: string): string =>
    /^(?:.*\/)?(?:Sources|Tests)\/[^/]+(?=\/)/.exec(path)?.[0] ?? path.replace(/\/?[^/]*$|\/.*/, "");
  const targets = Map.groupBy(
    layout.paths.filter((path) => path.endsWith(".swift")),
    targetOf,
  );
  return {
    resolve(from, source) {
      const named = [...targets].filter(([folder]) => fileNameOf(folder) === source && !isInside(folder, from));
      return layout.located(named.flatMap(([, paths]) => paths).filter((path) => !isVendored(path)));
    },
    siblingScopeOf: (path) => `${targetOf(path)}\0swift`,
    siblingsOf: (path) => targets.get(targetOf(path)) ?? [],
  };
};

/** The protocols that extensions make a type adopt. */
function addedBases(type: Entity): Value[] {
  const { program, project } = type.file;
  const paths = program.pathsMentioning(project, type.name).filter((path) => path.endsWith(".swift"));
  return program.filesAt(project, paths).flatMap((file) =>
    file.usage.scopes.flatMap(({ extends: extended, interfaces = [] }) => {
      const target = interfaces.length > 0 ? valueAt(file, extended) : undefined;
      return target && identityOf(target) === type ? interfaces.flatMap((id) => valueAt(file, id) ?? []) : [];
    }),
  );
}

/** An import opens a whole module, and targets are not always where convention puts them. */
function inProject({ name, space, from }: Lookup): Meaning[] | undefined {
  const entities = declarationsOf(from, name, (definition) => definition.name === name && definition.exported).filter(
    (entity) => fitsWithCallables(entity, space, false),
  );
  return entities.length > 0 ? [{ entities, isGuess: new Set(entities.map(({ file }) => file)).size > 1 }] : undefined;
}

export const swift: Partial<Rules> = {
  imports: swiftResolver,
  fits: (declaration, space, isMember) =>
    declaration.isConstructor ? isMember && space === "call" : fitsWithCallables(declaration, space, isMember),
  isTyped: true,
  overloads: "inherited",
  impliesReceiver: true,
  callsMethodsBare: true,
  hasOutsideMembers: true,
  joinsExtensions: true,
  needsLabels: true,
  constructorName: "init",
  callMethod: "callAsFunction",
  indexMethod: "subscript",
  addedBases,
  unbound: inProject,
  library: {
    keeping: names("filter sorted reversed dropFirst dropLast prefix suffix"),
    yielding: names("first last removeFirst removeLast popLast"),
    visiting: names("forEach map compactMap flatMap filter first contains allSatisfy sorted"),
    mapping: names("map compactMap"),
    keys: names("keys"),
    values: names("values"),
  },
};
