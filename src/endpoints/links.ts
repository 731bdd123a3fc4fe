// Joins clients to servers: `requests.ts` finds what fits, `confidence.ts` rates it, and `strangers.ts` drops coincidences.
import { type Rated, rate } from "./confidence.ts";
import type { Deployments } from "./deployments.ts";
import { COMMON_NAME, isOwn, type Match, matchRequests, OUTSIDE_HOST } from "./requests.ts";
import type { Endpoint, Gateway, Site } from "./site.ts";
import { coincidencesIn } from "./strangers.ts";
import { topicPattern } from "./topics.ts";

function matchName(site: Site, namesakes: Endpoint[], deployments: Deployments): Match {
  const fitting = namesakes.filter(
    ({ servers: [server] }) =>
      site.kind !== "message" || server?.via === site.via || server?.via === "nest" || site.via === "nest",
  );
  const together = fitting.filter(({ servers }) => deployments.areTogether(site.project, (servers[0] as Site).project));
  // A message reaches every consumer in its system, and a variable may be set in any of its projects.
  const own = site.kind !== "rpc" ? [] : fitting.filter(isOwn(site));
  // A variable is set for one deployment, so only a name that says whose it is crosses systems.
  const others = site.kind === "env" && !site.name.includes("_") ? [] : fitting;
  // A service that hears its own message is seldom the only one that does.
  const isEcho =
    site.kind === "message" &&
    !deployments.systemOf(site.project) &&
    together.every(({ service }) => service === site.service);
  const endpoints = [own, isEcho ? [] : together].find((some) => some.length > 0) ?? others;
  return { site, endpoints, isNamed: false, isPartial: false };
}

/** A request that met a stranger's route by chance may have its own among the rest, and so is matched once more. */
function withoutCoincidences(
  matches: Match[],
  routes: Endpoint[],
  gateways: Gateway[],
  deployments: Deployments,
): Rated[] {
  const first = rate(matches, deployments);
  const coincidences = coincidencesIn(first, deployments);
  const again = new Map<Site, Match>();
  const misled = first.filter(({ site }) => site.kind === "http" && coincidences.has(site));
  for (const own of Map.groupBy(misled, ({ site }) => site.project).values()) {
    const sites = own.map(({ site }) => site);
    const strangers = new Set(
      sites.flatMap((site) => coincidences.get(site) ?? []).map(({ servers }) => servers[0]?.project),
    );
    const rest = routes.filter(({ servers }) => !strangers.has(servers[0]?.project));
    for (const match of matchRequests(sites, rest, gateways, deployments))
      if (match.endpoints.length > 0) again.set(match.site, match);
  }
  const rated =
    again.size > 0
      ? rate(
          matches.map((match) => again.get(match.site) ?? match),
          deployments,
        )
      : first;
  for (const found of new Set([coincidences, rated === first ? coincidences : coincidencesIn(rated, deployments)]))
    for (const { site, links } of rated)
      for (const link of links) if (found.get(site)?.includes(link.endpoint)) link.confidence = "name";
  return rated;
}

/** Every endpoint with its two sides. A client that reaches none makes one without servers. */
export function link(sites: readonly Site[], gateways: Gateway[], deployments: Deployments): Endpoint[] {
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
      deployments,
    ),
    ...known
      .filter(({ kind }) => kind !== "http")
      .map((site) =>
        matchName(site, [...(byName.get(`${site.kind} ${site.name}`) ?? []), ...wildcardsFor(site)], deployments),
      ),
  ];

  const unserved = new Map<string, Endpoint>();
  for (const { site, links } of withoutCoincidences(matches, routes, gateways, deployments)) {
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
