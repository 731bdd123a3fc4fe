// Whether a call says enough to infer a function's type parameters, where a function is no candidate otherwise.

import { isNull, type Maybe, optionsOf } from "../../../languages/shared/resolve/values.ts";
import { SPREAD } from "../../../languages/shared/usage-form.ts";
import type { Arguments } from "./arguments.ts";
import { signatureOf } from "./calls.ts";
import { valueAt } from "./evaluate.ts";
import type { Entity } from "./source-file.ts";

/** `given` has the parameter of each argument. */
export function isInferable(overload: Entity, given: (Entity | undefined)[], args: Arguments): boolean {
  const { file, ids, typeArgs = [] } = args;
  if (!overload.generics || typeArgs.length > 0 || ids.includes(SPREAD)) return true;
  const sources = ids.map((id, at): Maybe => {
    const [actual, declared] = [valueAt(file, id), valueAt(overload.file, given[at]?.type)];
    const [callback] = actual?.kind === "function" ? actual.overloads : [];
    // A lambda takes the types of its untyped parameters, and so tells only its result.
    const isUntyped = callback?.file.entitiesAt(callback.parameters).some(({ type }) => type === undefined);
    const signature = isUntyped && declared ? signatureOf(declared, file) : undefined;
    return isNull(actual) ? undefined : signature ? signature.result : declared;
  });
  sources.push(valueAt(overload.file, overload.receiver));
  return overload.file.entitiesAt(overload.generics).every((own) => sources.some((type) => mentions(type, own)));
}

function mentions(type: Maybe, parameter: Entity): boolean {
  return optionsOf(type).some((option) =>
    option.kind === "generic"
      ? option.parameter === parameter
      : "args" in option && option.args.some((arg) => mentions(arg, parameter)),
  );
}
