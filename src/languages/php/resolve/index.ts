import type { Rules } from "../../shared/resolve/rules.ts";
import { LOOSE } from "../../shared/resolve/rules.ts";
import { PhpResolver } from "./imports.ts";

export const php: Partial<Rules> = {
  ...LOOSE,
  imports: (around) => new PhpResolver(around),
  importsName: "definitions",
};
