// The `insight` tool's reports about a project. `TOPICS` is the entry point: each topic takes a `Subject` (a project,
// or a folder or file of it) and returns the sections of a report.
import type { Request, Section } from "./section.ts";
import type { Subject } from "./subject.ts";

type Topic = (subject: Subject, request: Request) => Promise<Section[]>;

/** Topics are imported lazily, so that a call loads only the one it asks for. */
export const TOPICS = {
  overview: async () => (await import("./overview/overview.ts")).overview,
  conventions: async () => (await import("./conventions/conventions.ts")).conventions,
  complexity: async () => (await import("./complexity.ts")).complexity,
  coverage: async () => (await import("./reports/coverage.ts")).coverage,
  lint: async () => (await import("./reports/lint.ts")).lint,
  todos: async () => (await import("./todos.ts")).todos,
  activity: async () => (await import("./activity.ts")).activity,
  unused: async () => (await import("./unused/unused.ts")).unused,
  guidance: async () => (await import("./guidance.ts")).guidance,
} satisfies Record<string, () => Promise<Topic>>;

export type TopicName = keyof typeof TOPICS;
