// Many systems have an `orders` that serves `/orders`. This says when a link between two projects is such a coincidence.
import type { Rated } from "./confidence.ts";
import type { Deployments } from "./deployments.ts";
import { spellsOut } from "./hosts.ts";
import { COMMON_NAME, isOwn, OUTSIDE_HOST } from "./requests.ts";
import type { Endpoint, Site } from "./site.ts";

/** A client, and what it would be linked to. */
interface Claim {
  client: Site;
  host?: string;
  endpoints: Endpoint[];
  servers: Site[];
}

export const pairOf = (client: Site, server: Site): string => `${client.project.path}\0${server.project.path}`;
const serviceOf = ({ project, service }: Site): string => `${project.path}\0${service}`;
/** Requests that name no host are often for a page's own files, and so are weighed apart. */
const callerOf = ({ project, kind, via }: Site): string => `${project.path}\0${kind} ${kind === "http" && via !== ""}`;
const countOf = (claims: Claim[]): number => new Set(claims.map(({ client }) => client.name)).size;

function claimOf({ site, host, links }: Rated): Claim {
  const endpoints = links
    .filter(({ endpoint, confidence }) => confidence !== "name" || isOwn(site)(endpoint))
    .map(({ endpoint }) => endpoint);
  return { client: site, host, endpoints, servers: endpoints.map(({ servers }) => servers[0] as Site) };
}

/**
 * The pairs of projects in which most of what the client asks outside its own system is served. If the server is deployed
 * in a system, that system has to serve it, unless the host spells out the server's name.
 */
function explainedPairs(claims: Claim[], deployments: Deployments): Set<string> {
  const outward = claims.filter(
    ({ client, host = "", servers }) =>
      (!COMMON_NAME.test(client.name) || servers.some(({ service }) => spellsOut(host, service))) &&
      !(client.kind === "http" && OUTSIDE_HOST.test(client.via ?? "")) &&
      !servers.some(({ project }) => deployments.areTogether(client.project, project)),
  );
  const pairs = new Set<string>();
  for (const asked of Map.groupBy(outward, ({ client }) => callerOf(client)).values()) {
    const verdicts = new Map<ReadonlySet<string> | undefined, boolean>();
    const isMostlyServedBy = (system: ReadonlySet<string> | undefined): boolean =>
      countOf(asked.filter(({ servers }) => servers.some(({ project }) => system?.has(project.path) ?? true))) * 2 >
      countOf(asked);
    for (const { client, host = "", servers } of asked)
      for (const server of servers) {
        const system = spellsOut(host, server.service) ? undefined : deployments.systemOf(server.project);
        if (verdicts.getOrInsertComputed(system, isMostlyServedBy)) pairs.add(pairOf(client, server));
      }
  }
  return pairs;
}

/**
 * The endpoints that each client meets by chance. A service is accounted for when it is deployed in a system, or has a
 * caller that belongs with it. Such a service is not taken by a client from outside that it leaves mostly unexplained:
 * that client's own system is absent.
 */
export function coincidencesIn(rated: readonly Rated[], deployments: Deployments): Map<Site, Endpoint[]> {
  const claims = rated.filter(({ site }) => site.kind !== "env" && !site.isTest).map(claimOf);
  const explained = explainedPairs(claims, deployments);
  const belongs = (client: Site, server: Site): boolean =>
    deployments.areTogether(client.project, server.project) || explained.has(pairOf(client, server));
  const called = new Set(
    claims.flatMap(({ client, servers }) =>
      servers.filter((server) => serviceOf(server) !== serviceOf(client) && belongs(client, server)).map(serviceOf),
    ),
  );
  const isAccountedFor = (server: Site): boolean =>
    deployments.systemOf(server.project) !== undefined || called.has(serviceOf(server));
  return new Map(
    claims.flatMap(({ client, endpoints }) => {
      const met = endpoints.filter(
        ({ servers: [server] }) => server && !belongs(client, server) && isAccountedFor(server),
      );
      return met.length > 0 ? [[client, met] as const] : [];
    }),
  );
}
