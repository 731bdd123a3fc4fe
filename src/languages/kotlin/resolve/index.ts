import { resultOfMember } from "../../../graph/trace/resolve/calls.ts";
import type { Lookup } from "../../../graph/trace/resolve/names.ts";
import { extensionsOf } from "../../shared/resolve/extensions.ts";
import { JVM, offersWithExtensions } from "../../shared/resolve/namespaced.ts";
import { fitsWithCallables, type Rules } from "../../shared/resolve/rules.ts";
import type { Meaning, Value } from "../../shared/resolve/values.ts";
import { library } from "./library.ts";
import { partsOf, redeclarations } from "./platforms.ts";

/** Java's `getName()` is read as `name`. */
function javaGetter(receiver: Value, { name, space, from }: Lookup): Meaning | undefined {
  if (space !== "value" || receiver.kind !== "instance" || name === "") return undefined;
  const value = resultOfMember(
    from,
    receiver,
    /^is[A-Z]/.test(name) ? name : `get${name[0]?.toUpperCase()}${name.slice(1)}`,
  );
  return value && { entities: [], value };
}

export const kotlin: Partial<Rules> = {
  ...JVM,
  fits: fitsWithCallables,
  isTyped: true,
  overloads: "inherited",
  impliesReceiver: true,
  callsMethodsBare: true,
  joinsExtensions: true,
  separator: ".",
  constructorName: "constructor",
  callMethod: "invoke",
  indexMethod: "get",
  takesFunction: ({ isAbstract }) => isAbstract === true,
  extension: (receiver, lookup) => extensionsOf(receiver, lookup) ?? javaGetter(receiver, lookup),
  partsOf,
  redeclarations,
  offers: offersWithExtensions,
  // `expect` and `actual`, in one package of several source sets.
  partKey: (path) => path.replace(/\/src\/\w+\//, "/"),
  library,
};
