// Joins clients to servers. Between two projects a link needs more evidence than a shared name.
import type { Confidence } from "../graph/trace/link.ts";
import { COMMON_NAME, isOwn, type Match, matchRequests, namingOf, OUTSIDE_HOST, SHARED_ENDPOINTS } from "./requests.ts";
import type { Endpoint, Gateway, Site } from "./site.ts";
import { topicPattern } from "./topics.ts";
import { segmentsOf } from "./urls.ts";

function matchName(site: Site, namesakes: Endpoint[]): Match {
  const fitting = namesakes.filter(
    ({ servers: [server] }) =>
      site.kind !== "message" || server?.via === site.via || server?.via === "nest" || site.via === "nest",
  );
  const own = fitting.filter(isOwn(site));
  // A variable is set for one deployment, so only a name that says whose it is crosses projects.
  const endpoints = own.length > 0 || (site.kind === "env" && !site.name.includes("_")) ? own : fitting;
  return { site, endpoints, isNamed: false, isPartial: false };
}

/** Neither a name that every service has, nor a subscription to everything, says whose it is. */
const isTelling = ({ name }: Endpoint): boolean => !COMMON_NAME.test(name) && /\w/.test(name);

/** A parameter takes any word, so a request that has a word in its place is no sign that two projects belong together. */
const isSpelledAlike = (site: Site, { name }: Endpoint): boolean =>
  segmentsOf(site.name).filter((segment) => /^\D/.test(segment) && segment !== "{}").length <=
  segmentsOf(name).filter((segment) => segment !== "{}").length;

/**
 * Many systems have a service called `user` or `orders`. One in another project is only a namesake of a host when it
 * lacks most of the paths that are requested of that host.
 */
function namesakeTest(matches: readonly Match[]): (site: Site, endpoint: Endpoint) => boolean {
  const hostOf = ({ project, via }: Site): string => `${project.path}\0${via}`;
  const byHost = Map.groupBy(
    matches.filter(({ site }) => site.kind === "http" && site.via && !site.isTest),
    ({ site }) => hostOf(site),
  );
  const countOf = (some: readonly Match[]): number => new Set(some.map(({ site }) => site.name)).size;
  return (site, { servers: [server] }) => {
    if (namingOf(site.via ?? "", server?.service) === 0) return false;
    const requests = byHost.get(hostOf(site)) ?? [];
    const served = requests.filter(({ site: { name }, endpoints, isPartial }) =>
      endpoints.some(
        (endpoint) =>
          endpoint.servers[0]?.project === server?.project &&
          (!isPartial || segmentsOf(name).some((word) => word !== "{}" && segmentsOf(endpoint.name).includes(word))),
      ),
    );
    return countOf(served) * 2 < countOf(requests);
  };
}

/** Every endpoint with its two sides. A client that reaches none makes one without servers. */
export function link(sites: readonly Site[], gateways: Gateway[]): Endpoint[] {
  const { server = [], client = [] } = Object.groupBy(sites, ({ role }) => role);
  const served = Map.groupBy(
    server,
    ({ kind, name, project, service, via }) =>
      `${kind} ${name} ${project.path} ${kind === "env" ? "" : service} ${via}`,
  );
  const endpoints = [...served.values()].map((servers): Endpoint => {
    const { kind, name, service } = servers[0] as Site;
    return { kind, name, service, servers, clients: [] };
  });
  const byName = Map.groupBy(endpoints, ({ kind, name }) => `${kind} ${name}`);
  const routes = endpoints.filter(({ kind }) => kind === "http");
  const wildcards = endpoints.flatMap((endpoint) => {
    const pattern = endpoint.kind === "message" ? topicPattern(endpoint.name, endpoint.servers[0]?.via) : undefined;
    return pattern ? [{ endpoint, pattern }] : [];
  });
  const wildcardsFor = ({ kind, name }: Site): Endpoint[] =>
    wildcards
      .filter(({ endpoint, pattern }) => kind === "message" && endpoint.name !== name && pattern.test(name))
      .map(({ endpoint }) => endpoint);
  const known = client.filter(({ name }) => name !== "");
  const matches = [
    ...matchRequests(
      known.filter(({ kind }) => kind === "http"),
      routes,
      gateways,
    ),
    ...known
      .filter(({ kind }) => kind !== "http")
      .map((site) => matchName(site, [...(byName.get(`${site.kind} ${site.name}`) ?? []), ...wildcardsFor(site)])),
  ];

  const pairOf = (site: Site, { servers }: Endpoint): string => `${site.project.path}\0${servers[0]?.project.path}`;
  const shared = new Map<string, Set<Endpoint>>();
  for (const {
    site,
    endpoints: [only, other],
    isNamed,
    isPartial,
  } of matches)
    if (
      only &&
      !other &&
      !isPartial &&
      (isNamed || site.kind !== "http" || isSpelledAlike(site, only)) &&
      site.kind !== "env" &&
      !site.isTest &&
      isTelling(only)
    )
      shared.getOrInsert(pairOf(site, only), new Set()).add(only);

  const isNamesake = namesakeTest(matches);

  const confidenceOf = ({ site, endpoints: fitting, isNamed, isPartial }: Match, endpoint: Endpoint): Confidence => {
    // A message reaches every consumer.
    const isOnly = fitting.length === 1 || site.kind === "message";
    if (isOwn(site)(endpoint))
      return isOnly && !isPartial ? "exact" : isOnly || isNamed || site.kind !== "http" ? "likely" : "name";
    if (site.isTest || site.kind === "env" || endpoint.servers.every(({ isTest }) => isTest)) return "name";
    if (isNamed && isNamesake(site, endpoint)) return "name";
    if (isNamed) return isOnly && !isPartial && !COMMON_NAME.test(endpoint.name) ? "exact" : "likely";
    const isDistinct = site.kind !== "http" && isTelling(endpoint);
    return isOnly && (isDistinct || (shared.get(pairOf(site, endpoint))?.size ?? 0) >= SHARED_ENDPOINTS)
      ? "likely"
      : "name";
  };
  const unserved = new Map<string, Endpoint>();
  for (const match of matches) {
    const { site } = match;
    const links = match.endpoints.map((endpoint) => ({ endpoint, confidence: confidenceOf(match, endpoint) }));
    const kept = links.filter(
      ({ endpoint, confidence }) =>
        confidence !== "name" || isOwn(site)(endpoint) || (!site.isTest && !COMMON_NAME.test(endpoint.name)),
    );
    for (const { endpoint, confidence } of kept) {
      // One call may have several URLs that reach the same route.
      const last = endpoint.clients.at(-1)?.site;
      if (last?.line !== site.line || last.path !== site.path || last.project !== site.project)
        endpoint.clients.push({ site, confidence });
    }
    const name =
      OUTSIDE_HOST.test(site.via ?? "") && site.kind === "http" ? site.name.replace(" ", ` ${site.via}`) : site.name;
    if (kept.length === 0)
      unserved
        .getOrInsert(`${site.kind} ${name}`, { kind: site.kind, name, servers: [], clients: [] })
        .clients.push({ site, confidence: "exact" });
  }
  return [...endpoints, ...unserved.values()];
}
