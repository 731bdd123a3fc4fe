// Where the project's types meet a library: as its subclasses, and as the arguments of its functions.
import { ancestryOf } from "../../graph/trace/resolve/ancestry.ts";
import { valueAt } from "../../graph/trace/resolve/evaluate.ts";
import { isCommonMethod } from "../../graph/trace/resolve/library.ts";
import { verdictOn } from "../../graph/trace/resolve/referents.ts";
import type { Entity, SourceFile } from "../../graph/trace/resolve/source-file.ts";
import { identityOf, optionsOf } from "../../languages/shared/resolve/values.ts";
import { type Base, type Conventions, targetsOf } from "../../languages/shared/unused/conventions.ts";
import type { Expr, ExprId, Invocation } from "../../languages/shared/usage-form.ts";
import { roleOf } from "../../syntax/file-role.ts";

/** What the first name of an expression imports from a library: its module, and any members after that. */
function libraryOf(file: SourceFile, id: ExprId): string | undefined {
  let head = file.expr(id);
  while (head?.[0] === "member" || head?.[0] === "instance") head = file.expr(head[0] === "member" ? head[4] : head[1]);
  for (const { kind, values: [value] = [] } of head?.[0] === "name" ? file.named(head[1]) : []) {
    let imported = kind === "import" ? file.expr(value) : undefined;
    const members: string[] = [];
    for (; imported?.[0] === "member"; imported = file.expr(imported[4])) members.unshift(imported[1]);
    if (imported?.[0] === "module" && targetsOf(file.modules, file.path, imported[1]).length === 0)
      return [imported[1], ...members].join(".");
  }
  return undefined;
}

/** The ancestors of a type that the project does not declare. Undefined stands for one of which nothing is known. */
export function foreignBasesOf(type: Entity): (Base | undefined)[] {
  const ancestry = ancestryOf(type);
  const own = [type, ...ancestry.flatMap((base) => (base.kind === "instance" ? base.type : []))];
  const written = own.flatMap(({ file, members }) => (file.scope(members)?.bases ?? []).map((id) => ({ file, id })));
  return ancestry.flatMap((base) => {
    if (base.kind !== "external") return base.kind === "instance" ? [] : [undefined];
    const places = written.filter(({ file, id }) =>
      optionsOf(valueAt(file, id)).some((value) => identityOf(value) === base.name),
    );
    if (places.length === 0) return [{ name: base.name }];
    return places.map(({ file, id }) => ({ name: base.name, source: libraryOf(file, id) }));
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

/** Whether a call runs what a field of the project's own holds, and that was not taken from a library. */
function isCallback(file: SourceFile, callee: ExprId): boolean {
  const { referents, isOpen } = verdictOn(file, callee);
  return (
    !isOpen &&
    referents.length > 0 &&
    referents.every(
      ({ entity: { kind, file: home, values = [] } }) =>
        kind === "variable" &&
        values.every((id) => ["name", "builtin", undefined].includes(home.expr(id)?.[0]) && !libraryOf(home, id)),
    )
  );
}

/** The types of the objects that a file hands to a library, which may call them by duck typing or reflection. */
export function objectsHandedOut(
  file: SourceFile,
  { inertCalls, calledByToolkit }: Conventions,
): { type: Entity; source?: string }[] {
  if (roleOf(file.path) === "test") return [];
  return [...file.callees].flatMap((callee) => {
    const [op, name] = file.expr(callee) ?? [];
    if (inertCalls?.test(String(name))) return [];
    const source = libraryOf(file, callee);
    const isUnknownMethod =
      op === "member" &&
      !isCommonMethod(String(name), file) &&
      file.definitionsNamed(String(name)).length === 0 &&
      !isCallback(file, callee);
    if (source === undefined && !isUnknownMethod) return [];
    // A widget that is given to some object's method is given to its own toolkit.
    const toolkitOf = (type: Entity): string | undefined =>
      foreignBasesOf(type).find((base) => base?.source && calledByToolkit?.(base.source))?.source;
    return argumentsOf(file, callee).flatMap((id) =>
      optionsOf(valueAt(file, id)).flatMap((value) =>
        value.kind === "instance" ? { type: value.type, source: source ?? toolkitOf(value.type) } : [],
      ),
    );
  });
}
