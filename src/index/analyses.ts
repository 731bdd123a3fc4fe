import { EXTRACTOR_VERSION } from "../languages/shared/facts.ts";
import { USAGE_VERSION, type Usage } from "../languages/shared/usage-form.ts";
import type { FunctionComplexity } from "../syntax/complexity.ts";
import type { Header } from "../syntax/links/header.ts";
import type { Links } from "../syntax/links/links.ts";

/** Further facts that depend on one file alone. They are computed in the workers when first asked for, and cached. */
export interface Analysis<Result = unknown> {
  name: string;
  /** Raise it whenever the same text would give another result. */
  version: number;
  /** The result must survive JSON. */
  load(): Promise<(path: string, text: string, options: { deadlineMs: number }) => Promise<Result>>;
}

export const HEADER: Analysis<Header> = {
  name: "header",
  version: 1,
  load: async () => (await import("../syntax/links/header.ts")).readHeader,
};

export const LINKS: Analysis<Links> = {
  name: "links",
  version: 3,
  load: async () => (await import("../syntax/links/links.ts")).readLinks,
};

export const USAGE: Analysis<Usage> = {
  name: "usage",
  version: USAGE_VERSION,
  load: async () => (await import("../syntax/usage/extract.ts")).extractUsage,
};

export const COMPLEXITY: Analysis<FunctionComplexity[]> = {
  name: "complexity",
  // It is made of definitions, so it changes when they do.
  version: EXTRACTOR_VERSION * 100 + 2,
  load: async () => (await import("../syntax/complexity.ts")).measureComplexity,
};

/** Every analysis, so that a worker can find one by its name. */
export const ANALYSES: readonly Analysis[] = [HEADER, LINKS, USAGE, COMPLEXITY];
