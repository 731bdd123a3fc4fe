// The rules by which C# drops an overload, apart from how well its arguments convert.

import { ancestryOf, inherits } from "../../../graph/trace/resolve/ancestry.ts";
import type { Called } from "../../../graph/trace/resolve/applicability.ts";
import { signatureOf } from "../../../graph/trace/resolve/calls.ts";
import { valueAt, valueOfMeaning } from "../../../graph/trace/resolve/evaluate.ts";
import { argsOf, fitOf, isKnown, mayBeSame } from "../../../graph/trace/resolve/fit.ts";
import { declaredMembers } from "../../../graph/trace/resolve/members.ts";
import type { Scored } from "../../../graph/trace/resolve/overloads.ts";
import { inheritedBy, ownerOf } from "../../../graph/trace/resolve/overriding.ts";
import { FIT } from "../../../graph/trace/resolve/scores.ts";
import type { Entity, SourceFile } from "../../../graph/trace/resolve/source-file.ts";
import { identityOf, type Maybe, substitute } from "../../shared/resolve/values.ts";
import { type ExprId, hasModifier } from "../../shared/usage-form.ts";

const OF_OBJECT = /^(?:ToString|Equals|GetHashCode|GetType|Deconstruct)$/;

/** Whether a type surely lacks a chain of members. Only one whose every base is in the workspace can. */
function lacks(type: Maybe, [name, ...rest]: string[], from: SourceFile): boolean {
  if (!name || !isKnown(type) || type.kind !== "instance" || OF_OBJECT.test(name)) return false;
  const [found] = declaredMembers(type, { name, space: "value", from });
  if (found) return lacks(valueOfMeaning(found), rest, from);
  // A name that the workspace never defines may be a library's extension method.
  if (from.definitionsNamed(name).length === 0 || declaredMembers(type, { name, space: "call", from }).length > 0)
    return false;
  return !type.type.isPartial && ancestryOf(type.type).every(({ kind }) => kind === "instance");
}

/** A lambda's parameters must have the types that it writes and the members that it uses. A method's need only convert. */
function takes(callback: Entity, given: Maybe[], from: SourceFile): boolean {
  const own = callback.file.entitiesAt(callback.parameters);
  if (own.length !== given.length) {
    // `delegate { }` takes any parameters, and an extension may have its first already.
    if (callback.name === "") return own.length === 0 && hasModifier(callback, "delegate");
    return callback.receiver !== undefined || own.some(({ isRest }) => isRest);
  }
  return own.every(({ file, type, modifiers = [] }, at) => {
    const [written, passed] = [valueAt(file, type), given[at]];
    if (type === undefined)
      return !modifiers.some((path) => path[0] === "." && lacks(passed, path.slice(1).split("."), from));
    if (callback.name === "") return mayBeSame(written, passed);
    return passed?.kind === "generic" || fitOf(passed, written, from.rules.library) > FIT.none;
  });
}

export function mayPass(file: SourceFile, id: ExprId, parameter: Entity, { generics }: Called): boolean {
  const written = file.expr(id);
  const value = written?.[0] === "labelled" ? file.expr(written[1]) : written;
  if ((value?.[0] === "operator" && value[1] === "ref") !== hasModifier(parameter, "ref")) return false;
  const actual = valueAt(file, id);
  const declared =
    actual?.kind === "function" ? substitute(valueAt(parameter.file, parameter.type), generics) : undefined;
  const signature = declared && signatureOf(declared, file);
  if (!signature || actual?.kind !== "function") return true;
  const isVoid = signature.result !== undefined && identityOf(signature.result) === "void";
  const awaitsValue = signature.result !== undefined && argsOf(signature.result).length > 0;
  const hasOtherResult = (callback: Entity): boolean =>
    isVoid ? hasModifier(callback, "valued") : awaitsValue && hasModifier(callback, "valueless");
  return actual.overloads.some((callback) => !hasOtherResult(callback) && takes(callback, signature.parameters, file));
}

/** Which type a call stands in is not at hand, so any type of its file will do. */
function isInReach(method: Entity, from: SourceFile): boolean {
  const owner = hasModifier(method, "protected") && method.file !== from ? ownerOf(method) : undefined;
  return (
    !owner || from.entities.some((type) => type.kind === "type" && (type.name === owner.name || inherits(type, owner)))
  );
}

/** An override counts as a member of the type that first declared the method. */
const declarerOf = (method: Entity): Entity | undefined =>
  hasModifier(method, "override")
    ? ownerOf(inheritedBy(method).find((base) => !hasModifier(base, "override")) ?? method)
    : ownerOf(method);

/** A method that takes the arguments hides every one of a base type, even one that would take them better. */
export function candidatesAmong(fitting: Scored[], from: SourceFile): Scored[] {
  const reachable = fitting.filter(({ overload }) => isInReach(overload, from));
  const isSure = (fit: number): boolean => fit > FIT.possible || fit === FIT.anything;
  const hiding = reachable
    .filter(({ overload, fits }) => !hasModifier(overload, "override") && fits.every(isSure))
    .flatMap(({ overload }) => ownerOf(overload) ?? []);
  const visible = reachable.filter(({ overload }) => {
    const declarer = declarerOf(overload);
    return !declarer || !hiding.some((type) => inherits(type, declarer));
  });
  return visible.length > 0 ? visible : fitting;
}
