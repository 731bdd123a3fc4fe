// Which methods a call runs, where that depends on the objects that reach its receiver.

import type { ExprId, Mention } from "../../../languages/shared/usage-form.ts";
import { inherits } from "./ancestry.ts";
import { valueAt } from "./evaluate.ts";
import { reaching, receiverAt } from "./flow.ts";
import { declaredMembers } from "./members.ts";
import { membersNamed, ownerOf } from "./overriding.ts";
import type { Entity, SourceFile } from "./source-file.ts";

/** What the objects that reach a mention's receiver have under its name. `isOpen` if other objects may too. */
export function dispatchedAt(file: SourceFile, id: ExprId): { methods: Entity[]; isOpen: boolean } {
  const [, name, , space] = file.expr(id) as Mention;
  const receiver = receiverAt(file, id);
  if (
    receiver < 0 ||
    file.expr(receiver)?.[0] === "super" ||
    space !== "call" ||
    file.definitionsNamed(name).length === 0
  )
    return { methods: [], isOpen: true };
  const { values, isOpen } = reaching(file, receiver);
  const methods = values
    .flatMap((value) => declaredMembers(value, { name, space, from: file }))
    .flatMap(({ entities }) => entities);
  return { methods: [...new Set(methods)], isOpen: isOpen || methods.length === 0 };
}

/** The methods that a call may run, besides the one that the type of its receiver gives. `isBound` if that is sure. */
export function reachedAt(file: SourceFile, id: ExprId, isBound: boolean): Entity[] {
  const [, name] = file.expr(id) as Mention;
  const isOwn = file.expr(receiverAt(file, id))?.[0] === "self";
  if (isBound && (isOwn || file.definitionsNamed(name).length < 2)) return [];
  const { methods, isOpen } = dispatchedAt(file, id);
  return isOpen && !isBound ? [...methods, ...definedBelow(file, id)] : methods;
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
