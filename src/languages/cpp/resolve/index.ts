import { c } from "../../c/resolve/index.ts";
import type { Rules } from "../../shared/resolve/rules.ts";

export const cpp: Partial<Rules> = {
  ...c,
  overloads: "own",
  impliesReceiver: true,
  callsMethodsBare: true,
  convertsImplicitly: true,
  callMethod: "operator()",
  indexMethod: "operator[]",
  partKey: undefined,
};
