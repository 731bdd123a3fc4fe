import * as z from "zod";
import { firstFew } from "../base/text.ts";
import { identitiesOf } from "../workspace/manifests.ts";
import { matchKeys, matchNames, matchTypos, rankedBy, rankMetadata } from "../workspace/name-match.ts";
import type { Project } from "../workspace/project.ts";
import { aliasedProjects } from "../workspace/resolve.ts";
import { type Call, defineTool } from "./framework/define.ts";

const MAX_MATCHES = 10;

export const findProject = defineTool({
  name: "find_project",
  toolset: "workspace",
  description: "Locate any repository on this machine by rough name or purpose.",
  input: { query: z.string().describe("Name or words") },
  alwaysLoad: true,
  lean: {},
  reference: `\`{query, matches: [{name, group, absolute_path}]}\`, at most ${MAX_MATCHES}. Case and \`-_. \` are ignored. Aliases and equal
names come first, then prefixes, substrings and keys. When no name matches, the remote's name and the manifest's package
name and description are tried; small typos come last.`,
  async run(call, { query }) {
    const { workspace, job } = call;
    const projects = await workspace.registry.named(job);
    const byName = [...aliasedProjects(query, projects, workspace.config), ...matchNames(query, projects)];
    const byMetadata = byName.length > 0 ? [] : await matchMetadata(call, query, await workspace.registry.all(job));
    const found = [...new Set([...byName, ...matchKeys(query, projects), ...byMetadata])];
    const matches = found.length > 0 ? found : matchTypos(query, projects);
    if (found.length === 0) await reportPackages(call, query);
    if (matches.length > MAX_MATCHES)
      job.omit(`${matches.length - MAX_MATCHES} more projects match; use a longer query.`);
    return {
      query,
      matches: matches
        .slice(0, MAX_MATCHES)
        .map(({ name, group, path }) => ({ name, group, absolute_path: workspace.shownPath(path) })),
    };
  },
});

async function reportPackages({ workspace, job }: Call, query: string): Promise<void> {
  const { addressesOf } = await import("../workspace/installed/installed.ts");
  const addresses = await addressesOf(job, workspace.config, await workspace.registry.all(job), query);
  if (addresses.length > 0)
    job.omit(`It is an installed package: ${firstFew(addresses)}. Give that address as \`project\`.`);
}

async function matchMetadata({ workspace, job }: Call, query: string, projects: Project[]): Promise<Project[]> {
  const { VcsFacts } = await import("./framework/vcs-facts.ts");
  const scores = new Map<Project, number | undefined>();
  for (const project of projects) {
    if (job.overdue) {
      job.omitUnfinished("Time ran out before every project's remote and manifest was read; try a project's name.");
      break;
    }
    const remote = await new VcsFacts({ workspace, job }, project).remote();
    scores.set(project, rankMetadata(query, project, remote ?? "", identitiesOf(job, workspace.gate, project)));
    await job.yieldIfDue();
  }
  return rankedBy(projects, (project) => scores.get(project));
}
