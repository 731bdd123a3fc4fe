// Which methods a call runs, where that depends on the objects that reach its receiver.

import type { Value } from "../../../languages/shared/resolve/values.ts";
import type { ExprId, Mention } from "../../../languages/shared/usage-form.ts";
import { inherits } from "./ancestry.ts";
import { valueAt } from "./evaluate.ts";
import { methodsOf, type Reaching, reaching, receiverAt } from "./flow.ts";
import { isA } from "./flow-context.ts";
import { mayRun, membersNamed, overridesOf, ownerOf } from "./overriding.ts";
import { type Entity, isMember, type SourceFile } from "./source-file.ts";

interface Dispatch extends Pick<Reaching, "lost"> {
  methods: Entity[];
}

/** What the objects that reach a mention's receiver have under its name, and the types of those that were lost. */
export function dispatchedAt(file: SourceFile, id: ExprId): Dispatch {
  const [, name, , space] = file.expr(id) as Mention;
  const receiver = receiverAt(file, id);
  if (
    receiver < 0 ||
    file.expr(receiver)?.[0] === "super" ||
    space !== "call" ||
    file.definitionsNamed(name).length === 0
  )
    return { methods: [], lost: [undefined] };
  const { values, lost } = reaching(file, receiver);
  const typed = lost.flatMap((type): Value[] => (type ? [{ kind: "instance", type, args: [] }] : []));
  const methods = methodsOf([...values, ...typed], name, file);
  return { methods, lost: methods.length + lost.length > 0 ? lost : [undefined] };
}

/** Whether an object that could not be followed to a call may have this method. */
export function mayBeLost({ lost }: Dispatch, method: Entity): boolean {
  const owner = ownerOf(method);
  return lost.some((type) => !type || !owner || isA(owner, type));
}

/** The methods that a call may run, besides the one that the type of its receiver gives. `isBound` if that is sure. */
export function reachedAt(file: SourceFile, id: ExprId, isBound: boolean): Entity[] {
  const [, name] = file.expr(id) as Mention;
  const isOwn = file.expr(receiverAt(file, id))?.[0] === "self";
  if (isBound && (isOwn || file.definitionsNamed(name).length < 2)) return [];
  const { methods, lost } = dispatchedAt(file, id);
  return lost.length > 0 && !isBound ? [...methods, ...definedBelow(file, id)] : methods;
}

/** Whether a call that is bound to a method with a body may run an override in its place. */
export function mayRunOverride(file: SourceFile, id: ExprId, method: Entity): boolean {
  if (method.kind !== "function" || method.isAbstract || method.isStatic || !isMember(method)) return false;
  const others = overridesOf(method).filter((other) => mayRun(file, id, other));
  if (others.length === 0) return false;
  const dispatch = dispatchedAt(file, id);
  return others.some((other) => dispatch.methods.includes(other) || mayBeLost(dispatch, other));
}

/** A class or a mixin may call a method of its own that only the classes below it define. */
function definedBelow(file: SourceFile, id: ExprId): Entity[] {
  const [, name, , space] = file.expr(id) as Mention;
  const self = valueAt(file, receiverAt(file, id));
  if (self?.kind !== "instance" || !self.isSelf || self.isSuper || space !== "call") return [];
  return membersNamed({ file, name }).filter((method) => {
    const owner = method.kind === "function" && !method.isStatic ? ownerOf(method) : undefined;
    return owner !== undefined && inherits(owner, self.type);
  });
}
