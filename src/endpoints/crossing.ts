// The clients that a definition reaches in other services, for `trace` and `impact`.

import type { Job } from "../base/job.ts";
import type { ImpactRow } from "../graph/impact/affected.ts";
import type { Confidence, Link, Target } from "../graph/trace/link.ts";
import { openIndex } from "../index/open-index.ts";
import type { Definition } from "../languages/shared/facts.ts";
import { roleOf } from "../syntax/file-role.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { findEndpoints } from "./endpoints.ts";
import { rpcsOf } from "./frameworks/grpc.ts";
import { readSites } from "./project-sites.ts";
import type { Site } from "./site.ts";

/** A name that more files have is too common to be sought among their routes. */
const MAX_SUSPECTS = 20;

/** With no definitions, the whole file. */
export interface Place {
  path: string;
  definitions: readonly Definition[];
}

/** The RPCs of a `.proto` file that some of its definitions are, or are carried by, through any nesting of messages. */
function rpcsUsing(all: readonly Definition[], given: readonly Definition[]): string[] {
  const reached = new Set(given.length > 0 ? given.map(({ name }) => name) : all.map(({ name }) => name));
  for (const name of reached) {
    const own = all.find((definition) => definition.name === name);
    const uses = new RegExp(`\\b${own?.shortName}\\b(?! *[=(])`);
    if (own?.kind === "field" || own?.kind === "constant") reached.add(all[own.parent]?.name ?? name);
    else if (own?.kind !== "method")
      for (const other of all)
        if (
          all[other.parent] === own
            ? other.kind === "method"
            : /field|method/.test(other.kind) && uses.test(other.signature)
        )
          reached.add(other.name);
  }
  return all
    .filter(({ kind, name }) => kind === "method" && reached.has(name))
    .map(({ name }) => name.replace(".", "/"));
}

/** The other ends of what some places serve or declare. The workspace is read only if they, or `suspects`, hold a server. */
async function otherEnds(
  job: Job,
  workspace: Workspace,
  project: Project,
  places: readonly Place[],
  suspects: readonly string[] = [],
): Promise<{ site: Site; name: string; confidence: Confidence }[]> {
  const index = await openIndex(job, workspace, project);
  const declared = new Set(
    places.flatMap(({ path, definitions }) =>
      index.fileAt(path)?.language === "protobuf" ? rpcsUsing(index.factsOf(path)?.definitions ?? [], definitions) : [],
    ),
  );
  const serves = ({ role, kind, isTest, path, line, symbol }: Site): boolean =>
    role === "server" &&
    kind !== "env" &&
    !isTest &&
    places.some((place) => {
      const holds = (file: string, at: number): boolean =>
        file === place.path &&
        (place.definitions.length === 0 || place.definitions.some(({ start, end }) => start <= at && at <= end));
      return holds(path, line) || (symbol !== undefined && holds(symbol.path, symbol.definition.line));
    });
  const files = [...places.map(({ path }) => path), ...suspects];
  const mayServeRpc = places.some(({ definitions }) =>
    definitions.some(({ signature }) =>
      /ServerCallContext|StreamObserver|ServerContext|\(self, request, context|\*\w*pb\w*\./.test(signature),
    ),
  );
  if (
    declared.size === 0 &&
    !mayServeRpc &&
    !(await readSites(job, workspace, index, { rpcs: rpcsOf(index) }, files)).sites.some(serves)
  )
    return [];
  const { endpoints } = await findEndpoints(job, workspace, {
    projects: declared.size > 0 ? await workspace.registry.all(job) : [project],
  });
  return endpoints.flatMap(({ kind, name, servers, clients }) => {
    const isDeclared = kind === "rpc" && declared.has(name);
    if (!isDeclared && !servers.some((site) => site.project.path === project.path && serves(site))) return [];
    return [...(isDeclared ? servers.map((site) => ({ site, confidence: "exact" as const })) : []), ...clients].map(
      (end) => ({ ...end, name }),
    );
  });
}

/** A route may be declared in any file that names its handler. */
export async function remoteCallers(job: Job, workspace: Workspace, target: Target): Promise<Link[]> {
  const {
    project,
    definitions: [{ shortName, kind }],
  } = target;
  if (kind !== "function" && kind !== "method" && !target.path.endsWith(".proto")) return [];
  const suspects = (await openIndex(job, workspace, project))
    .filesMentioning(shortName)
    .map(({ path }) => path)
    .filter((path) => roleOf(path) === "source");
  const ends = await otherEnds(job, workspace, project, [target], suspects.length <= MAX_SUSPECTS ? suspects : []);
  return ends.map(({ site, confidence }) => ({ project: site.project, path: site.path, line: site.line, confidence }));
}

export async function remoteDependents(
  job: Job,
  workspace: Workspace,
  project: Project,
  places: readonly Place[],
): Promise<ImpactRow[]> {
  const ends = await otherEnds(job, workspace, project, places);
  return ends
    .filter(({ confidence }) => confidence !== "name")
    .map(({ site, name, confidence }) => ({
      project: site.project,
      file: site.path,
      reason: "endpoint",
      depth: 1,
      evidence: `line ${site.line} ${site.role === "server" ? "serves" : "calls"} ${name}${confidence === "exact" ? "" : " (likely)"}`,
    }));
}
