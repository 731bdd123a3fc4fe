import { extensionsOf } from "../../shared/resolve/extensions.ts";
import { names } from "../../shared/resolve/library.ts";
import { JVM, offersWithExtensions } from "../../shared/resolve/namespaced.ts";
import type { Rules } from "../../shared/resolve/rules.ts";

export const scala: Partial<Rules> = {
  ...JVM,
  isTyped: true,
  overloads: "inherited",
  impliesReceiver: true,
  callsMethodsBare: true,
  separator: ".",
  constructorName: "this",
  callMethod: "apply",
  extension: extensionsOf,
  library: {
    wrappers: names("Option Future Try"),
    unwrapping: names("get getOrElse"),
    keeping: names("filter filterNot sortBy reverse distinct take drop toList toSeq toVector"),
    yielding: names("head last"),
    visiting: names("foreach map flatMap filter filterNot find exists forall sortBy groupBy"),
    mapping: names("map"),
    flatMapping: names("flatMap"),
  },
  offers: offersWithExtensions,
};
