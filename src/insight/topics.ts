import type { Request, Section } from "./section.ts";
import type { Subject } from "./subject.ts";

type Topic = (subject: Subject, request: Request) => Promise<Section[]>;

/** Only the one that is asked for is loaded. */
export const TOPICS = {
  overview: async () => (await import("./overview/overview.ts")).overview,
  conventions: async () => (await import("./conventions/conventions.ts")).conventions,
  complexity: async () => (await import("./complexity.ts")).complexity,
  coverage: async () => (await import("./reports/coverage.ts")).coverage,
  lint: async () => (await import("./reports/lint.ts")).lint,
  todos: async () => (await import("./todos.ts")).todos,
  activity: async () => (await import("./activity.ts")).activity,
  guidance: async () => (await import("./guidance.ts")).guidance,
} satisfies Record<string, () => Promise<Topic>>;

export type TopicName = keyof typeof TOPICS;
