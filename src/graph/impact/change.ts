import type { Definition } from "../../languages/shared/facts.ts";

/** What is taken to change in one file. */
export interface Change {
  path: string;
  /** As they are now. Their uses are traced. */
  definitions: Definition[];
  /** How far importers are followed: not at all, one step, or to the full depth. */
  importers: "none" | "direct" | "all";
  /** The short names of definitions that it no longer has. */
  removed?: string[];
}
