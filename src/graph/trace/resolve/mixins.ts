// Methods that mixins put before and behind one another, in an order that only the class which has them knows.

import type { Value } from "../../../languages/shared/resolve/values.ts";
import type { ExprId, Invocation, Mention } from "../../../languages/shared/usage-form.ts";
import { ancestryOf } from "./ancestry.ts";
import { takes } from "./arguments.ts";
import { valueAt } from "./evaluate.ts";
import { reaching, receiverAt } from "./flow.ts";
import { methodsOf } from "./members.ts";
import { membersNamed, ownerOf } from "./overriding.ts";
import type { Entity, SourceFile } from "./source-file.ts";

function findInterceptors(method: Entity): Entity[] {
  const owner = ownerOf(method);
  return membersNamed(method).filter((other) => {
    const mixin = other.kind === "function" && !other.isStatic ? ownerOf(other) : undefined;
    return mixin && owner && method.file.rules.prependedTo?.(mixin).includes(owner);
  });
}

/** The methods of prepended mixins that run in this one's place. */
export function interceptorsOf(method: Entity): Entity[] {
  const mayHaveAny = method.file.rules.prependedTo && method.kind === "function" && !method.isStatic;
  return mayHaveAny ? method.file.program.once(findInterceptors, method) : [];
}

/** What `super` runs from a mixin: a method of the class that it is prepended to, or the next one in an object's line. */
export function behindMixin(file: SourceFile, id: ExprId): Entity[] {
  const [, name] = file.expr(id) as Mention;
  const receiver = receiverAt(file, id);
  const self = valueAt(file, receiver);
  if (self?.kind !== "instance" || file.definitionsNamed(name).length < 2) return [];
  const targets = (file.rules.prependedTo?.(self.type) ?? []).map(
    (type): Value => ({ kind: "instance", type, args: [] }),
  );
  if (targets.length > 0) return methodsOf(targets, name, file).filter((method) => ownerOf(method) !== self.type);
  return reaching(file, receiver).values.flatMap((object) => {
    const line = object.kind === "instance" ? ancestryOf(object.type) : [];
    const at = line.findIndex((ancestor) => ancestor.kind === "instance" && ancestor.type === self.type);
    return at < 0 ? [] : methodsOf(line.slice(at + 1), name, file).slice(0, 1);
  });
}

/** A class of the project that lacks a method has it from a mixin that was added at run time, if just one has it. */
export function mixedInUnseen(file: SourceFile, id: ExprId): Entity[] {
  const [op, name] = file.expr(id) as Mention;
  const { mayBeMixedIn } = file.rules;
  const object = op === "member" && mayBeMixedIn ? valueAt(file, receiverAt(file, id)) : undefined;
  if (object?.kind !== "instance" || object.isGuess || object.isSelf) return [];
  if (ancestryOf(object.type).some(({ kind }) => kind !== "instance")) return [];
  const [, , ids] = file.expr(file.callOf(id)) as Invocation;
  const fitting = membersNamed({ file, name }).filter((method) => mayBeMixedIn?.(method, object) && takes(method, ids));
  return fitting.length === 1 ? fitting : [];
}
