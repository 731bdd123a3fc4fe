// Which methods a call runs, where that depends on the objects that reach its receiver.

import type { Value } from "../../../languages/shared/resolve/values.ts";
import type { ExprId, Invocation, Mention } from "../../../languages/shared/usage-form.ts";
import { roleOf } from "../../../syntax/file-role.ts";
import { inherits, isA } from "./ancestry.ts";
import { takes } from "./arguments.ts";
import { isSharedTest, isTestOf, meantByTest } from "./dispatch-hints.ts";
import { valueAt } from "./evaluate.ts";
import { type Reaching, reaching, receiverAt } from "./flow.ts";
import { isCommonMethod } from "./library.ts";
import { methodsOf } from "./members.ts";
import { behindMixin, interceptorsOf, mixedInUnseen } from "./mixins.ts";
import { isExtendedWith, isFixed, mayRun, membersNamed, overridesOf, ownerOf } from "./overriding.ts";
import { type Entity, isMember, type SourceFile } from "./source-file.ts";

/** A test has one class in mind. With more methods than this in reach, most of them are not the one that it calls. */
const MAX_IN_TEST = 2;

interface Dispatch extends Pick<Reaching, "lost"> {
  methods: Entity[];
}

/** What the objects that reach a mention's receiver have under its name, and the types of those that were lost. */
export function dispatchedAt(file: SourceFile, id: ExprId): Dispatch {
  const [, name, , space] = file.expr(id) as Mention;
  const receiver = receiverAt(file, id);
  if (receiver < 0 || isFixed(file, receiver) || space !== "call" || file.definitionsNamed(name).length === 0)
    return { methods: [], lost: [undefined] };
  const { values, lost } = reaching(file, receiver);
  const typed = lost.flatMap((type): Value[] => (type ? [{ kind: "instance", type, args: [] }] : []));
  const methods = methodsOf([...values, ...typed], name, file);
  const open = methods.length + lost.length > 0 ? lost : [undefined];
  if (methods.length > MAX_IN_TEST && roleOf(file.path) === "test" && !isSharedTest(file)) {
    const meant = methodsOf(meantByTest(file, [...values, ...typed]), name, file);
    const others = methods.filter((method) => !meant.includes(method)).map(ownerOf);
    return { methods: [...meant, ...hintedAt(file, id, { lost })], lost: [...lost, ...others] };
  }
  return { methods: [...methods, ...hintedAt(file, id, { lost: open })], lost: open };
}

/** Whether a method's name is so much the project's own that a value of no known class is likely to be one of its objects. */
export function isOwnName(file: SourceFile, id: ExprId): boolean {
  const [op, name, , , object] = file.expr(id) as Mention;
  return (
    op === "member" && !isFixed(file, object) && !isCommonMethod(name, file) && !file.rules.library.standard?.has(name)
  );
}

/** The methods of the classes that a test is named for, where its receiver was lost. */
function hintedAt(file: SourceFile, id: ExprId, dispatch: Pick<Dispatch, "lost">): Entity[] {
  const [, name] = file.expr(id) as Mention;
  const receiver = receiverAt(file, id);
  if (dispatch.lost.length === 0 || roleOf(file.path) !== "test" || file.expr(receiver)?.[0] === "self") return [];
  const ids = (file.expr(file.callOf(id)) as Invocation | undefined)?.[2];
  const isDeclared = valueAt(file, receiver)?.kind === "instance" && !valueAt(file, receiver)?.isGuess;
  if (!isDeclared && !isOwnName(file, id)) return [];
  const fitting = membersNamed({ file, name }).filter(
    (method) =>
      method.kind === "function" &&
      !method.isStatic &&
      ids !== undefined &&
      takes(method, ids) &&
      mayBeLost(dispatch, method) &&
      (!isDeclared || mayRun(file, id, method)) &&
      (roleOf(method.file.path) !== "test" || method.file === file),
  );
  return fitting.filter((method) => isTestOf(file, ownerOf(method)));
}

/** Whether an object that could not be followed to a call may have this method. */
export function mayBeLost({ lost }: Pick<Dispatch, "lost">, method: Entity): boolean {
  const owner = ownerOf(method);
  return lost.some((type) => !type || !owner || isA(owner, type) || isExtendedWith(owner, type));
}

/** The methods that a call may run, besides the one that the type of its receiver gives. `isBound` if that is sure. */
export function reachedAt(file: SourceFile, id: ExprId, isBound: boolean): Entity[] {
  const [, name] = file.expr(id) as Mention;
  const op = file.expr(receiverAt(file, id))?.[0];
  if (op === "super") return isBound ? [] : behindMixin(file, id);
  const isOwn = op === "self";
  if (isBound && (isOwn || file.definitionsNamed(name).length < 2)) return [];
  const { methods, lost } = dispatchedAt(file, id);
  if (isBound || lost.length === 0) return methods;
  return [...methods, ...definedBelow(file, id), ...(methods.length > 0 ? [] : mixedInUnseen(file, id))];
}

/** Whether a call that is bound to a method with a body may run an override in its place. */
export function mayRunOverride(file: SourceFile, id: ExprId, method: Entity): boolean {
  if (method.kind !== "function" || method.isAbstract || !isMember(method)) return false;
  const others = overridesOf(method).filter((other) => mayRun(file, id, other));
  if (others.length === 0) return false;
  const dispatch = dispatchedAt(file, id);
  return others.some((other) => dispatch.methods.includes(other) || mayBeLost(dispatch, other));
}

/** The methods of prepended mixins that a call runs before those that it names. */
export function interceptedAt(file: SourceFile, id: ExprId, named: Entity[]): Entity[] {
  return file.expr(receiverAt(file, id))?.[0] === "super" ? [] : named.flatMap(interceptorsOf);
}

/** A class or a mixin may call a method of its own that only the classes below it define. */
function definedBelow(file: SourceFile, id: ExprId): Entity[] {
  const [, name, , space] = file.expr(id) as Mention;
  const receiver = valueAt(file, receiverAt(file, id));
  const self = receiver?.kind === "class" ? receiver.of : receiver;
  if (self?.kind !== "instance" || !self.isSelf || self.isSuper || space !== "call") return [];
  return membersNamed({ file, name }).filter((method) => {
    const owner = method.kind === "function" ? ownerOf(method) : undefined;
    if (!owner) return false;
    if (!file.rules.separatesStatics || !method.isStatic === (self === receiver)) return inherits(owner, self.type);
    return method.isStatic === true && isExtendedWith(owner, self.type);
  });
}
