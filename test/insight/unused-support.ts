import { insight } from "../../src/tools/insight.ts";
import { openSystem } from "../endpoints/support.ts";

/** The names under `unused`, `only tests use` and `unused exports` for a sketch of one project. */
export async function sectionsOf(sketch: string): Promise<string[][]> {
  await using system = openSystem({ app: sketch });
  const { sections } = await system.run(insight, { project: "app", topic: "unused" });
  return sections.map(({ rows }) => rows.map(([, , , name]) => name));
}
