// The methods that code outside the project may call, and that so live as long as their types.
import { ancestryOf } from "../../graph/trace/resolve/ancestry.ts";
import { valueAt } from "../../graph/trace/resolve/evaluate.ts";
import { isCommonMethod } from "../../graph/trace/resolve/library.ts";
import type { Entity, SourceFile } from "../../graph/trace/resolve/source-file.ts";
import { optionsOf, type Value } from "../../languages/shared/resolve/values.ts";
import { type Conventions, targetsOf } from "../../languages/shared/unused/conventions.ts";
import type { Expr, ExprId, Invocation } from "../../languages/shared/usage-form.ts";
import { roleOf } from "../../syntax/file-role.ts";
import type { Unit } from "./units.ts";

/** The library's types, and those of unknown origin, among some bases. */
const foreignAmong = (bases: Value[]): Value[] => bases.filter(({ kind }) => kind !== "instance");

/** Each of the project's types that a file mixes with a library's, whose methods it may then override. */
export function mixinsIn(file: SourceFile): { mixin: Entity; base: Value }[] {
  return file.entities.flatMap((type) => {
    const bases = type.kind === "type" && !file.rules.isStructural ? ancestryOf(type) : [];
    return bases.flatMap((own) =>
      own.kind === "instance" ? foreignAmong(bases).map((base) => ({ mixin: own.type, base })) : [],
    );
  });
}

export const mayUse = (base: Value, unit: Unit, conventions: Conventions): boolean =>
  base.kind !== "external" || conventions.baseMayUse(base.name, unit);

/** A method that overrides what the project does not declare lives as long as its type. */
export function markImplicitCalls(file: SourceFile, units: readonly Unit[], conventions: Conventions): void {
  for (const unit of units) {
    const { shortName, line, kind } = unit.definition;
    const entity = file.named(shortName).find((each) => each.line === line);
    const type = kind === "method" ? file.entity(file.scope(entity?.scope)?.owner) : entity;
    const scope = file.scope(kind === "method" ? entity?.scope : entity?.members);
    const bases = type?.kind === "type" ? ancestryOf(type) : [];
    const written = (scope?.bases?.length ?? 0) + (scope?.interfaces?.length ?? 0);
    const isForeign = bases.length < written || foreignAmong(bases).some((base) => mayUse(base, unit, conventions));
    if (kind === "class") unit.isHook ||= isForeign && !file.rules.isStructural;
    if (kind !== "method") continue;
    const isImplicit =
      !entity ||
      entity.isConstructor ||
      isForeign ||
      conventions.isCalledImplicitly(unit, file) ||
      bases.some(
        (base) => base.kind === "instance" && base.type.file.declaredIn(base.type.members, shortName).length > 0,
      );
    if (isImplicit && unit.owner) unit.owner.uses.add(unit);
    else if (isImplicit) unit.isHook = true;
  }
}

/** Whether a callee is imported from a library, or is a method that neither the project nor a built-in type has. */
function isFromLibrary(file: SourceFile, callee: ExprId): boolean {
  let head = file.expr(callee);
  if (head?.[0] === "member" && !isCommonMethod(head[1], file) && file.definitionsNamed(head[1]).length === 0)
    return true;
  while (head?.[0] === "member") head = file.expr(head[4]);
  if (head?.[0] !== "name") return false;
  return file.named(head[1]).some(({ kind, values: [id] = [] }) => {
    let imported = kind === "import" ? file.expr(id) : undefined;
    while (imported?.[0] === "member") imported = file.expr(imported[4]);
    return imported?.[0] === "module" && targetsOf(file.modules, file.path, imported[1]).length === 0;
  });
}

/** A call may not list the arguments that it names, but their expressions lie between it and its callee. */
function argumentsOf(file: SourceFile, callee: ExprId): ExprId[] {
  const call = file.callOf(callee) as ExprId;
  const listed = (file.expr(call) as Invocation)[2].filter((id) => id >= 0);
  const between = Array.from({ length: call - callee - 1 }, (_, at) => file.expr(callee + 1 + at) as Expr);
  // A callback's statements lie there too, and are no arguments.
  if (between.some(([op]) => op === "declared")) return listed;
  const objects = new Set(between.map((expr) => (expr[0] === "member" ? expr[4] : expr[0] === "index" && expr[1])));
  return [...new Set([...listed, ...between.map((_, at) => callee + 1 + at)])].filter((id) => !objects.has(id));
}

/** The types of the objects that a file hands to a library, which may call them by duck typing or reflection. */
export function typesHandedOut(file: SourceFile, { printers }: Conventions): Entity[] {
  if (roleOf(file.path) === "test") return [];
  return [...file.callees].flatMap((callee) => {
    if (printers?.test(String(file.expr(callee)?.[1])) || !isFromLibrary(file, callee)) return [];
    return argumentsOf(file, callee).flatMap((id) =>
      optionsOf(valueAt(file, id)).flatMap((value) => (value.kind === "instance" ? value.type : [])),
    );
  });
}
