import { JVM, offersWithExtensions } from "../../shared/resolve/namespaced.ts";
import type { Rules } from "../../shared/resolve/rules.ts";
import { LOOSE } from "../../shared/resolve/rules.ts";

export const kotlin: Partial<Rules> = {
  ...LOOSE,
  ...JVM,
  callsMethodsBare: true,
  mergesTypes: "project",
  offers: offersWithExtensions,
  // `expect` and `actual`, in one package of several source sets.
  partKey: (path) => path.replace(/\/src\/\w+\//, "/"),
};
