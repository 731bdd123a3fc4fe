import type { Job } from "../base/job.ts";
import { compareCodePoints } from "../base/text.ts";
import { Indexer } from "../index/indexer.ts";
import { openIndex } from "../index/open-index.ts";
import type { ProjectIndex } from "../index/project-index.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type DeploymentFiles, deploymentFilesOf } from "./deployment-files.ts";
import { Deployments } from "./deployments.ts";
import { rpcsOf } from "./frameworks/grpc.ts";
import { link } from "./links.ts";
import { ciSitesOf, sitesOf } from "./project-sites.ts";
import { type Endpoint, KINDS, type Kind, type Site } from "./site.ts";
import { fitOf, methodsAgree, readUrl, segmentsOf } from "./urls.ts";

export interface EndpointRequest {
  /** Those with an end in these are given. */
  projects: readonly Project[];
  /** Where their other ends are sought. The default is the whole workspace. */
  among?: readonly Project[];
  query?: string;
  kind?: Kind;
  tests?: boolean;
}

/** A concrete URL picks the routes that would serve it; any other text is part of a name, or a handler's or a caller's. */
function picked(endpoints: Endpoint[], query: string): Endpoint[] {
  const [, method = "ANY", address = ""] = /^(?:([A-Za-z]+) +)?(\S*\/.*)$/.exec(query.trim()) ?? [];
  const segments = address ? segmentsOf(readUrl(address)?.path ?? address) : undefined;
  const fits = endpoints.map(
    ({ kind, name }) =>
      (segments && kind === "http" && methodsAgree(name, `${method.toUpperCase()} `)
        ? fitOf(segments, segmentsOf(name))
        : undefined) ?? -1,
  );
  const best = fits.reduce((most, fit) => Math.max(most, fit), 0);
  const text = query.trim().toLowerCase();
  const isPart = ({ name }: Endpoint): boolean =>
    name.toLowerCase().includes(text) || name.toLowerCase() === text.replace(".", "/");
  // Whoever asks may leave out a mount such as `/api`, or add a gateway's prefix.
  const differsByPrefix = ({ kind, name }: Endpoint): boolean => {
    if (!segments || kind !== "http" || !methodsAgree(name, `${method.toUpperCase()} `)) return false;
    const shared = Math.min(segments.length, segmentsOf(name).length);
    const end = segmentsOf(name).slice(-shared);
    return shared > 0 && end[0] !== "{}" && fitOf(segments.slice(-shared), end) !== undefined;
  };
  const isNamed = ({ symbol }: Site): boolean => `.${symbol?.definition.name.toLowerCase()}`.endsWith(`.${text}`);
  const choices = [
    endpoints.filter((endpoint, at) => fits[at] === best || (method === "ANY" && address !== "" && isPart(endpoint))),
    endpoints.filter(isPart),
    endpoints.filter(({ servers }) => servers.some(isNamed)),
    endpoints.filter(({ clients }) => clients.some(({ site }) => isNamed(site))),
    address ? [] : endpoints.filter(({ name }) => text.split(/\s+/).every((word) => name.toLowerCase().includes(word))),
  ];
  const chosen = choices.find((some) => some.length > 0);
  if (!chosen) return endpoints.filter(differsByPrefix);
  const isServed = ({ servers }: Endpoint): boolean => servers.length > 0;
  return chosen.some(isServed) ? chosen : [...chosen, ...endpoints.filter(isServed).filter(differsByPrefix)];
}

/** The requests that reach no route, but end in the path of one of these, as they would behind a gateway that was not read. */
function prefixedRequests(routes: readonly Endpoint[], all: readonly Endpoint[]): Site[] {
  const served = routes.filter(({ kind, servers }) => kind === "http" && servers.length > 0);
  const endsIn = (request: string, { name }: Endpoint): boolean => {
    const [asked, route] = [segmentsOf(request), segmentsOf(name)];
    const isTelling = route.filter((segment) => segment !== "{}").length > 1;
    return isTelling && methodsAgree(name, request) && fitOf(asked.slice(-route.length), route) !== undefined;
  };
  return all
    .filter(
      ({ kind, name, servers }) =>
        kind === "http" && servers.length === 0 && served.some((route) => endsIn(name, route)),
    )
    .filter((endpoint) => !routes.includes(endpoint))
    .flatMap(({ clients }) => clients.map(({ site }) => site));
}

/**
 * `unresolved` are the requests in the selected projects whose URL or topic could not be worked out, and `prefixed` those that may reach
 * what a query picked.
 */
export async function findEndpoints(
  job: Job,
  workspace: Workspace,
  request: EndpointRequest,
): Promise<{ endpoints: Endpoint[]; unresolved: Site[]; prefixed: Site[] }> {
  const { query, kind, tests } = request;
  workspace.use(Indexer).waitLonger(job);
  const selected = new Set(request.projects.map(({ path }) => path));
  const others = (request.among ?? (await workspace.registry.all(job))).filter(({ path }) => !selected.has(path));
  const indexes: ProjectIndex[] = [];
  for (const project of [...request.projects, ...others]) indexes.push(await openIndex(job, workspace, project));
  const rpcs = [...new Map(indexes.flatMap(rpcsOf).map((rpc) => [`${rpc.service}/${rpc.method}`, rpc])).values()];
  const files: DeploymentFiles[] = [];
  for (const index of indexes) files.push(await deploymentFilesOf(job, workspace, index));
  const deployments = new Deployments(files);
  const parts = [];
  for (const index of indexes) {
    const { sites, gateways } = await sitesOf(job, workspace, index, {
      rpcs,
      deployed: deployments.valuesFor(index),
      tests: tests === true,
    });
    parts.push({
      gateways,
      sites: (kind ?? "env") === "env" ? [...sites, ...(await ciSitesOf(job, workspace, index))] : sites,
    });
  }
  const all = parts.flatMap((part) => part.sites);
  const sites = all.filter((site) => (tests || !site.isTest) && (kind ?? site.kind) === site.kind);
  const isSelected = ({ project }: Site): boolean => selected.has(project.path);
  const linked = link(
    sites,
    parts.flatMap(({ gateways }) => gateways),
    deployments.knowing(all),
  ).filter(
    ({ servers, clients }) =>
      servers.some(isSelected) ||
      clients.some(
        ({ site, confidence }) =>
          isSelected(site) && (servers.length > 0 || (confidence !== "name" && !site.isInherited)),
      ),
  );
  const endpoints = (query === undefined ? linked : picked(linked, query)).toSorted(
    (a, b) =>
      KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) ||
      compareCodePoints(a.service ?? "~", b.service ?? "~") ||
      compareCodePoints(a.name.replace(/^[A-Z]+ /, ""), b.name.replace(/^[A-Z]+ /, "")),
  );
  return {
    endpoints,
    unresolved: sites.filter((site) => site.name === "" && isSelected(site)),
    prefixed: query === undefined ? [] : prefixedRequests(endpoints, linked),
  };
}

export interface Talk {
  from: string;
  to: string;
  kind: Kind;
  names: string[];
}

/** Who talks to whom. A guess and a variable make no edge. A name that two projects use comes with its project's. */
export function talksOf(endpoints: readonly Endpoint[]): Talk[] {
  const edges = endpoints.flatMap(({ kind, name, servers: [server], clients }) =>
    clients.flatMap(({ site, confidence }) =>
      server && kind !== "env" && confidence !== "name" ? [{ kind, name, ends: [site, server] }] : [],
    ),
  );
  const namesakes = Map.groupBy(
    edges.flatMap(({ ends }) => ends),
    ({ service }) => service,
  );
  const nameOf = ({ service, project }: Site): string =>
    namesakes.get(service)?.some((other) => other.project.path !== project.path)
      ? `${project.label}/${service}`
      : service;
  const talks = new Map<string, Talk>();
  for (const { kind, name, ends } of edges) {
    const [from = "", to = ""] = ends.map(nameOf);
    const names =
      from === to ? undefined : talks.getOrInsert(`${from} ${to} ${kind}`, { from, to, kind, names: [] }).names;
    if (!names?.includes(name)) names?.push(name);
  }
  return [...talks.values()].sort((a, b) => compareCodePoints(a.from, b.from) || compareCodePoints(a.to, b.to));
}
