import { JVM, offersWithExtensions } from "../../shared/resolve/namespaced.ts";
import type { Rules } from "../../shared/resolve/rules.ts";
import { LOOSE } from "../../shared/resolve/rules.ts";

export const scala: Partial<Rules> = {
  ...LOOSE,
  ...JVM,
  callsMethodsBare: true,
  offers: offersWithExtensions,
};
