import { fileNameOf } from "../../base/paths.ts";
import type { Row } from "../section.ts";
import type { Subject } from "../subject.ts";

/** Who calls whom. It needs the index, so it is asked only of a project that deploys several things. */
export async function servicesOf({ job, workspace, project, files }: Subject): Promise<Row[]> {
  const names = files.map(fileNameOf);
  const isSystem =
    names.filter((name) => name === "Dockerfile").length > 1 ||
    names.some((name) => /^(?:docker-)?compose\.ya?ml$/.test(name));
  if (!isSystem) return [];
  const { findEndpoints, talksOf } = await import("../../endpoints/endpoints.ts");
  const { endpoints } = await findEndpoints(job, workspace, { projects: [project], among: [] });
  return [...Map.groupBy(talksOf(endpoints), ({ from }) => from)].map(([from, talks]) => [
    from,
    [...new Set(talks.map(({ to }) => to))].join(", "),
  ]);
}
