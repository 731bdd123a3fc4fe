import type { Job } from "../base/job.ts";
import { filesOf, pathsOf } from "../files/snapshot.ts";
import { localModules } from "../graph/modules/modules.ts";
import { SKETCH } from "../index/analyses.ts";
import type { ProjectIndex } from "../index/project-index.ts";
import { wordHashes } from "../index/words.ts";
import { languageById } from "../languages/index.ts";
import { isVendored, roleOf } from "../syntax/file-role.ts";
import type { Sketch } from "../syntax/sketch/form.ts";
import { settingsOf } from "../syntax/sketch/settings.ts";
import { isTemplate } from "../syntax/sketch/templates.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { DeployedValues } from "./deployments.ts";
import { FRAMEWORKS, SERVING_FRAMEWORKS } from "./frameworks/all.ts";
import { grpc, type Rpc } from "./frameworks/grpc.ts";
import { forwardsOf } from "./frameworks/proxies.ts";
import { serviceNamer } from "./services.ts";
import type { Found, Gateway, Site } from "./site.ts";
import { type Framework, Source, Sources } from "./source.ts";

export interface ProjectSites {
  sites: Site[];
  gateways: Gateway[];
}

/** What reading a project needs from the rest of the workspace. */
export interface Surroundings {
  rpcs: readonly Rpc[];
  deployed?: DeployedValues;
  tests?: boolean;
}

/** Each round loads the files that the one before it asked for, and reads again those that asked. */
const MAX_ROUNDS = 7;
const MAX_CALLS_ON_LINE = 250;

/** The frameworks that each file may use, going by its words. */
function candidatesIn(
  index: ProjectIndex,
  frameworks: readonly Framework[],
  paths: readonly string[],
): Map<string, Framework[]> {
  const hashes = new Map(frameworks.map((framework) => [framework, framework.words.map(wordHashes)]));
  const found = new Map<string, Framework[]>();
  for (const path of paths) {
    const content = index.contentOf(path);
    if (!content || content.summary.skipped || isVendored(path)) continue;
    const language = languageById(content.summary.language);
    const isCode = language?.grammar !== undefined && !/^(?:bash|hcl)$/.test(language.id);
    const isPage = isTemplate(path) && roleOf(path) !== "docs";
    const fitting = frameworks.filter(
      (framework) =>
        framework.paths?.test(path) ||
        (((isCode &&
          (framework.languages?.some((each) => each === language.id || each === language.platform) ?? true)) ||
          (framework.readsTemplates && isPage)) &&
          hashes.get(framework)?.some((word) => content.mayMention(word))),
    );
    if (fitting.length > 0) found.set(path, fitting);
  }
  return found;
}

/** Minified code that the index took for source. Its one-letter names have thousands of values each. */
function isBundle({ calls }: Sketch): boolean {
  return Map.groupBy(calls, ({ line }) => line)
    .values()
    .some((onLine) => onLine.length > MAX_CALLS_ON_LINE);
}

function foundIn(job: Job, source: Source, frameworks: Framework[]): Found[] {
  const found = frameworks.flatMap((framework) => framework.readFile?.(source) ?? []);
  for (const call of source.calls) {
    if (job.isOutOfGrace) break;
    source.project.steps = 0;
    found.push(
      ...(frameworks
        .values()
        .map((framework) => framework.read(call, source))
        .find((sites) => sites.length > 0) ?? []),
    );
  }
  return found;
}

/** The sites in all files, or else the servers in some. */
export async function readSites(
  job: Job,
  workspace: Workspace,
  index: ProjectIndex,
  { rpcs, deployed, tests }: Surroundings,
  only?: readonly string[],
): Promise<ProjectSites> {
  const { project } = index;
  const paths = (only ?? pathsOf(index.snapshot.files)).filter((path) => tests || roleOf(path) !== "test");
  const candidates = candidatesIn(index, [grpc(rpcs), ...(only ? SERVING_FRAMEWORKS : FRAMEWORKS)], paths);
  if (candidates.size === 0) return { sites: [], gateways: [] };
  const serviceOf = serviceNamer(index);
  const sources = new Sources(job, await localModules(job, workspace, index), serviceOf, deployed);
  const byFile = new Map<string, Found[]>();
  const pending = new Map(candidates);
  sources.at(candidates.keys());
  for (let round = 0; round < MAX_ROUNDS && sources.wanted.size > 0; round++) {
    const wanted = [...sources.wanted];
    const sketches = await index.analyse(
      job,
      SKETCH,
      wanted.filter((path) => !index.fileAt(path)?.skipped),
    );
    for (const path of wanted) {
      const sketch = sketches.get(path);
      sources.loaded.set(path, sketch && !isBundle(sketch) ? new Source(sources, path, sketch) : undefined);
    }
    sources.wanted.clear();
    sources.memo = new Map();
    for (const [path, frameworks] of pending) {
      const [source, { misses }] = [sources.loaded.get(path), sources];
      if (source && !job.isOutOfGrace) byFile.set(path, foundIn(job, source, frameworks));
      if (job.isOutOfGrace)
        job.omitUnfinished(`${project.label}: time ran out before all endpoints were read. Call again.`);
      if (sources.misses === misses) pending.delete(path);
      await job.yieldIfDue();
    }
  }
  let found = [...byFile.values()].flat();
  // A call such as `api.get(path)` looks like a request itself, but its wrapper knows the whole URL.
  const placeOf = ({ kind, role, path, line, end }: Found): string => `${kind} ${role} ${path} ${line} ${end}`;
  const wrapped = new Set(found.filter((site) => site.wrapped).map(placeOf));
  found = found.filter((site) => site.wrapped || !wrapped.has(placeOf(site)));
  const distinct = new Map(found.map((site) => [`${site.role} ${site.name} ${site.path} ${site.line}`, site]));
  const forwards = sources.all.flatMap(forwardsOf);
  return {
    sites: [...distinct.values()].map((site) => ({
      ...site,
      project,
      service: serviceOf(site.path),
      isTest: roleOf(site.path) === "test",
    })),
    gateways: forwards.map(([prefix, host, to]) => ({ project, prefix, host, to })),
  };
}

const known = new WeakMap<ProjectIndex, ProjectSites & { key: string }>();

/** An index never changes, so what was read from it holds for as long as its surroundings do. */
export async function sitesOf(
  job: Job,
  workspace: Workspace,
  index: ProjectIndex,
  surroundings: Surroundings,
): Promise<ProjectSites> {
  const key = JSON.stringify(surroundings);
  const earlier = known.get(index);
  if (earlier?.key === key) return earlier;
  const omitted = job.partial.length;
  const sites = await readSites(job, workspace, index, surroundings);
  if (!job.isUnfinished && job.partial.length === omitted) known.set(index, { ...sites, key });
  return sites;
}

/** The variables that CI sets. Its files are hidden, and so are not in the index. */
export async function ciSitesOf(job: Job, workspace: Workspace, { project }: ProjectIndex): Promise<Site[]> {
  const workflows = workspace.gate.find(project, ".github/workflows")
    ? await filesOf(job, workspace, { project, under: ".github/workflows", hidden: true })
    : [];
  const paths = [...workflows.map(({ path }) => path), ".gitlab-ci.yml", ".circleci/config.yml"].filter(
    (path) => /\.ya?ml$/.test(path) && workspace.gate.holdsFile(project, path),
  );
  return paths.flatMap((path) =>
    settingsOf(path, workspace.gate.readText(project, path))
      .calls.filter(({ name }) => name === "setenv")
      .map(
        ({ args, line }): Site => ({
          kind: "env",
          role: "server",
          name: String(args[0]?.value),
          project,
          path,
          line,
          end: line,
          service: project.name,
          isTest: false,
        }),
      ),
  );
}
