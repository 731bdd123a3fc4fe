// How sure each link is. Between two projects a link needs more evidence than a shared name.
import type { Confidence } from "../graph/trace/link.ts";
import type { Deployments } from "./deployments.ts";
import { isAway, namingOf, spellsOut } from "./hosts.ts";
import { COMMON_NAME, isOwn, type Match, SHARED_ENDPOINTS } from "./requests.ts";
import type { Endpoint, Site } from "./site.ts";
import { pairOf } from "./strangers.ts";
import { segmentsOf } from "./urls.ts";

export interface Rated extends Match {
  links: { endpoint: Endpoint; confidence: Confidence }[];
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

/** A host that names services in several other projects means the one that serves the most of its project's requests. */
function rivalTest(matches: readonly Match[]): (match: Match, server: Site) => boolean {
  const served = new Map<string, Set<string>>();
  for (const { site, endpoints } of matches)
    for (const endpoint of endpoints)
      if (site.kind === "http" && isTelling(endpoint))
        served.getOrInsert(pairOf(site, endpoint.servers[0] as Site), new Set()).add(site.name);
  return ({ site, endpoints }, server) => {
    const countFor = (other: Site): number => served.get(pairOf(site, other))?.size ?? 0;
    return endpoints.some(
      ({ servers: [other = server] }) => other.project !== server.project && countFor(other) >= countFor(server),
    );
  };
}

export function rate(matches: readonly Match[], deployments: Deployments): Rated[] {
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
      shared.getOrInsert(pairOf(site, only.servers[0] as Site), new Set()).add(only);

  const isNamesake = namesakeTest(matches);
  const hasRival = rivalTest(matches);

  const confidenceOf = (match: Match, endpoint: Endpoint): Confidence => {
    const { site, endpoints: fitting, isNamed, isPartial } = match;
    // A message reaches every consumer.
    const isOnly = fitting.length === 1 || site.kind === "message";
    if (isOwn(site)(endpoint))
      return isOnly && !isPartial ? "exact" : isOnly || isNamed || site.kind !== "http" ? "likely" : "name";
    if (site.isTest || endpoint.servers.every(({ isTest }) => isTest)) return "name";
    const [server] = endpoint.servers as [Site];
    const isTogether = deployments.areTogether(site.project, server.project);
    if (site.kind === "env") return isTogether ? "likely" : "name";
    const isCommon = COMMON_NAME.test(endpoint.name);
    if (isNamed && !isTogether) {
      const isVague = isCommon && !spellsOut(match.host ?? "", server.service) && !shared.has(pairOf(site, server));
      // A catch-all takes any request, so that it fits says nothing.
      const isCatchAll = endpoint.name === "ANY /{}";
      if (isVague || isCatchAll || isNamesake(site, endpoint) || hasRival(match, server)) return "name";
    }
    if (isNamed) return isOnly && !isPartial && !isCommon ? "exact" : "likely";
    if (isTogether)
      return site.kind !== "http" || (isOnly && !(isCommon && isAway(site.via ?? ""))) ? "likely" : "name";
    const isShared = (shared.get(pairOf(site, server))?.size ?? 0) >= SHARED_ENDPOINTS;
    // Two systems that are each deployed have a broker each, and one topic or RPC in common is chance.
    const areApart = [site, server].every(({ project }) => deployments.systemOf(project));
    const isDistinct = site.kind !== "http" && isTelling(endpoint) && !areApart;
    return isOnly && (isDistinct || isShared) ? "likely" : "name";
  };
  return matches.map((match) => ({
    ...match,
    links: match.endpoints.map((endpoint) => ({ endpoint, confidence: confidenceOf(match, endpoint) })),
  }));
}
