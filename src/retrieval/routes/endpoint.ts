// The route that answers a question about a URL path from the endpoints.
import type { Passage } from "../passage.ts";
import type { Search } from "./search.ts";

const ABOUT_A_PATH =
  /^(?:(?:who|what|where)\b.*?\s)?((?:(?:GET|POST|PUT|PATCH|DELETE) +)?\/[\w{:][\w{}:/-]*)(?: +(?:served|handled|called|defined))?\??$/i;

/** The handler first, and then its callers. Nothing for another question. */
export async function endpointPassages({ job, workspace, sets, query }: Search): Promise<Passage[]> {
  const path = ABOUT_A_PATH.exec(query.trim())?.[1];
  if (!path) return [];
  const { findEndpoints } = await import("../../endpoints/endpoints.ts");
  const { endpoints } = await findEndpoints(job, workspace, {
    projects: sets.map(({ project }) => project),
    query: path,
    kind: "http",
  });
  return endpoints
    .flatMap(({ servers, clients }) => [
      ...servers,
      ...clients.filter(({ confidence }) => confidence !== "name").map(({ site }) => site),
    ])
    .map(({ project, path, line, end, role, symbol }) => {
      const owner = symbol?.path === path ? symbol.definition : undefined;
      const isWhole = role === "server" && owner && owner.start <= line && line <= owner.end;
      return {
        project,
        path,
        start: isWhole ? owner.start : line,
        end: isWhole ? owner.end : end,
        owner,
        anchor: line,
      };
    });
}
