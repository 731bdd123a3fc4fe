import { returnOf } from "../../../graph/trace/resolve/calls.ts";
import { valueAt } from "../../../graph/trace/resolve/evaluate.ts";
import { declaredMembers } from "../../../graph/trace/resolve/members.ts";
import type { Entity } from "../../../graph/trace/resolve/source-file.ts";
import { names } from "../../shared/resolve/library.ts";
import type { Rules } from "../../shared/resolve/rules.ts";
import { external, identityOf, type Maybe, substitute, type Value } from "../../shared/resolve/values.ts";
import { declaredManager, managerOf, resultOfQuery } from "./django.ts";
import { fixtureFor, takesFixtures } from "./fixtures.ts";
import { PythonResolver } from "./imports.ts";

/** What a class attribute with a `__get__` gives to an instance. */
function throughDescriptor(held: Value): Maybe {
  if (held.kind !== "instance") return undefined;
  const [getter] = declaredMembers(held, { name: "__get__", space: "call", from: held.type.file });
  const results = getter?.entities.map((overload) => substitute(returnOf(overload), getter.generics));
  return results?.find((result) => result && identityOf(result) !== held.type);
}

/** A class may take its type parameters from its bases, as in `class Box(Generic[T])`. */
function parametersOfBases({ file, members }: Entity): Entity[] {
  const written = (file.scope(members)?.bases ?? []).flatMap((base) => {
    const expr = file.expr(base);
    return expr?.[0] === "instance" ? expr[2] : [];
  });
  const args = written.filter((arg) => file.expr(arg)?.[0] === "instance").map((arg) => valueAt(file, arg));
  return [...new Set(args.flatMap((arg) => (arg?.kind === "generic" ? [arg.parameter] : [])))];
}

export const python: Partial<Rules> = {
  imports: (around) => new PythonResolver(around),
  runsNoMain: true,
  fits: () => true,
  assignmentDeclares: true,
  reexports: true,
  separator: ".",
  callMethod: "__call__",
  indexMethod: "__getitem__",
  iterateMethod: "__iter__",
  constructorName: "__init__",
  declaresAwaitedType: true,
  takesFunction: () => false,
  impliedParameters: parametersOfBases,
  readAttribute: (held, receiver) => declaredManager(held, receiver) ?? throughDescriptor(held),
  inheritedFromOutside: managerOf,
  injected: (callback, position) => (takesFixtures(callback) ? { value: fixtureFor(callback, position) } : undefined),
  library: {
    wrappers: names("Optional Promise Future Awaitable Task ContextVar"),
    keeping: names("copy"),
    yielding: names("get setdefault pop popleft"),
    unwrapping: names("get"),
    keys: names("keys"),
    values: names("values"),
    entries: names("items"),
    loopsOverKeys: true,
    collecting: names("list set tuple sorted reversed iter frozenset"),
    passing: names("copy deepcopy"),
    resultOf(called, args) {
      const { holder, name } = called;
      const queried = resultOfQuery(called, args);
      if (queried) return { value: queried };
      const held = holder?.kind === "external" && holder.args.length > 0 ? { value: holder.args[0] } : undefined;
      if (name === "__aenter__") return held && { value: external("Promise", held.value) };
      return name === "__enter__" ? held : undefined;
    },
  },
};
