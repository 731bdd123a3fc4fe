import { ancestryOf, boundOf } from "../../../graph/trace/resolve/ancestry.ts";
import type { Entity } from "../../../graph/trace/resolve/source-file.ts";
import { names } from "../../shared/resolve/library.ts";
import type { External, Value } from "../../shared/resolve/values.ts";

const SMALL_INTERFACES = names("IDisposable IAsyncDisposable IEquatable IComparable ICloneable IFormattable");

/** A library's type that may have any member. */
export const isOpenType = (type: Value): boolean => type.kind === "external" && !SMALL_INTERFACES.has(type.name);

const isSmall = (type: Value): boolean => type.kind === "external" && !isOpenType(type);

/** A member that nothing declares is put down to the first base from outside, so the small interfaces come last. */
export function inheritsFrom(type: Entity): Value[] {
  // A class has none of its interfaces' members but those that it declares itself.
  const line = ancestryOf(type).filter((base) => type.isAbstract || base.kind !== "instance" || !base.type.isAbstract);
  return line.sort((a, b) => Number(isSmall(a)) - Number(isSmall(b)));
}

/** A library's method on a type parameter, as that method of the parameter's bound. */
export function onBound(called: External): External | undefined {
  const holder = called.holder?.kind === "generic" ? boundOf(called.holder.parameter).find(isOpenType) : undefined;
  return holder && { ...called, holder };
}
