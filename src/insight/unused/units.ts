// The definitions that could each be deleted on their own.
import { folderOf } from "../../base/paths.ts";
import { isFrameworkHook } from "../../graph/deps/hooks.ts";
import type { ProjectIndex } from "../../index/project-index.ts";
import { type Definition, isType } from "../../languages/shared/facts.ts";
import { rulesOf } from "../../languages/shared/resolve/all.ts";

/** A definition, or the statements of a file outside its definitions. */
export interface User {
  path: string;
  uses: Set<User>;
  /** A method's type, where a call cannot reach the method unless something names that type. */
  needs?: User;
}

/** All that it holds besides other units is part of it. */
export interface Unit extends User {
  definition: Definition;
  /** The type that it is a method of. */
  owner?: Unit;
  /** Something outside the project finds it. */
  isHook?: boolean;
}

const isValue = ({ kind }: Pick<Definition, "kind">): boolean => kind === "variable" || kind === "constant";

/**
 * Whether it stands alone. A named function inside an expression is used by it, and an assignment in a branch, or to several
 * names, could not be deleted.
 */
function isStatement(definition: Definition, lines: () => string[], assignmentDeclares = false): boolean {
  const { kind, signature, shortName, start, line, parent } = definition;
  if (parent >= 0 || isType(definition) || kind === "method") return true;
  const isAssigned = signature.startsWith(`${shortName} =`) || /^[\w$]+, /.test(signature);
  if (assignmentDeclares && (isAssigned || kind !== "function")) return !/^\s|^[^=:]*,/.test(lines()[line - 1] ?? "");
  // What is built from arguments or awaited is often kept only for its effect.
  if (kind !== "function") return definition.exported || !/= (?:await |new [\w.]+\([^)])/.test(signature);
  const opening = /^[\w$]*/.exec(signature)?.[0] ?? "";
  const first =
    lines()
      .slice(start - 1, line)
      .findLast((code) => code.includes(opening)) ?? "";
  return !isAssigned && !/[(=,:?!]|\breturn\b/.test(first.slice(0, first.indexOf(opening)).replace(/^\s*[@[#].*/, ""));
}

export function unitsOf(index: ProjectIndex, path: string, text: () => string): Unit[] {
  const definitions = index.factsOf(path)?.definitions ?? [];
  const { assignmentDeclares } = rulesOf(index.fileAt(path)?.language);
  const units = new Map<Definition | undefined, Unit>();
  let lines: string[] | undefined;
  const linesOf = (): string[] => {
    lines ??= text().split("\n");
    return lines;
  };
  let previous: Unit | undefined;
  for (const definition of definitions) {
    const { kind, parent, name, shortName, signature } = definition;
    const holder = definitions[parent];
    const isOwn = holder
      ? holder.kind === "module" ||
        (holder.kind === "class" && (kind === "method" || isType(definition)) && units.has(holder))
      : name === shortName || kind === "method";
    if (!isOwn || kind === "module" || kind === "field" || !isStatement(definition, linesOf, assignmentDeclares))
      continue;
    const isHook = isFrameworkHook(definition) || /\bdeclare\b/.test(`${holder?.signature} ${signature}`);
    const unit: Unit = { path, definition, uses: new Set(), owner: units.get(holder), isHook };
    // A constant with no value counts on from the one before it.
    const hasNoValue =
      kind === "constant" && signature === shortName && !/^[^/]*=/.test(linesOf()[definition.line - 1] ?? "");
    if (hasNoValue && previous?.definition.kind === "constant") unit.uses.add(previous);
    // Names that one statement binds are deleted together, or not at all.
    if (
      previous &&
      isValue(definition) &&
      isValue(previous.definition) &&
      previous.definition.start === definition.start
    ) {
      unit.uses.add(previous);
      previous.uses.add(unit);
    }
    units.set(definition, unit);
    previous = unit;
  }
  return [...units.values()];
}

/** What a variable is set from runs whether or not the variable is used. */
export const runsCode = ({ kind, signature }: Pick<Definition, "kind" | "signature">): boolean =>
  isValue({ kind }) && /^[^=]*=[^{[]*\(/.test(signature);

/** Ties each method that is declared apart from its type to that type. */
export function linkOwners(units: readonly Unit[]): void {
  const types = Map.groupBy(
    units.filter(({ definition }) => isType(definition)),
    ({ definition }) => definition.shortName,
  );
  for (const unit of units) {
    const owners = types.get(unit.definition.name.split(".").at(-2) ?? "") ?? [];
    const near = owners.filter(({ path }) => folderOf(path) === folderOf(unit.path));
    unit.owner ??=
      owners.find(({ path }) => path === unit.path) ?? [near, owners].find((some) => some.length === 1)?.[0];
    if (unit.owner) unit.uses.add(unit.owner);
    // A method without a type of ours was given to some other object.
    else if (unit.definition.kind === "method") unit.isHook = true;
  }
}

/** All that the users given so far reach. */
export class Reach {
  readonly reached = new Set<User>();
  /** Methods whose names are used, by the type without which they still cannot be called. */
  private readonly waiting = new Map<User, User[]>();

  add(roots: Iterable<User>): this {
    const pending = [...roots];
    for (let user = pending.pop(); user; user = pending.pop()) {
      if (this.reached.has(user)) continue;
      if (user.needs && !this.reached.has(user.needs)) {
        this.waiting.getOrInsert(user.needs, []).push(user);
        continue;
      }
      this.reached.add(user);
      for (const used of user.uses) pending.push(used);
      for (const method of this.waiting.get(user) ?? []) pending.push(method);
    }
    return this;
  }
}
