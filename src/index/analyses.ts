import type { Links } from "../languages/shared/links.ts";
import type { FunctionComplexity } from "../syntax/complexity.ts";
import type { Sketch } from "../syntax/sketch/form.ts";
import { type LoadedUsage, loadUsage, type PackedUsage, packUsage } from "../syntax/usage/packed.ts";

/** Further facts that depend on one file alone. They are computed in the workers when first asked for, and cached. */
export interface Analysis<Result = unknown, Stored = Result> {
  name: string;
  /** What it gives must survive JSON. */
  load(): Promise<(path: string, text: string, options: { deadlineMs: number }) => Promise<Stored>>;
  /** Makes the result out of that, if it is not the result itself. */
  revive?(stored: Stored): Result;
}

export const LINKS: Analysis<Links> = {
  name: "links",
  load: async () => (await import("../syntax/links.ts")).readLinks,
};

export const USAGE: Analysis<LoadedUsage, PackedUsage> = {
  name: "usage",
  async load() {
    const { extractUsage } = await import("../syntax/usage/extract.ts");
    return async (...args) => packUsage(await extractUsage(...args));
  },
  revive: loadUsage,
};

export const COMPLEXITY: Analysis<FunctionComplexity[]> = {
  name: "complexity",
  load: async () => (await import("../syntax/complexity.ts")).measureComplexity,
};

export const SKETCH: Analysis<Sketch> = {
  name: "sketch",
  load: async () => (await import("../syntax/sketch/sketch.ts")).sketchOf,
};

/** Every analysis, so that a worker can find one by its name. */
export const ANALYSES: readonly Analysis[] = [LINKS, USAGE, COMPLEXITY, SKETCH];
