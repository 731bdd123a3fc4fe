import { c } from "../../c/resolve/index.ts";
import type { Rules } from "../../shared/resolve/rules.ts";

export const cpp: Partial<Rules> = { ...c, callsMethodsBare: true, areOverloads: undefined, partKey: undefined };
