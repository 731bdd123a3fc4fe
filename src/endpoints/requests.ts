// Finds the routes that a request may reach: by its path, its host, and the gateways on its way.
import type { Deployments } from "./deployments.ts";
import { isAway, namingOf } from "./hosts.ts";
import type { Endpoint, Gateway, Site } from "./site.ts";
import { fitOf, methodsAgree, routePath, segmentsOf } from "./urls.ts";

/** What nearly every service has, and so says nothing of which is meant. */
export const COMMON_NAME =
  /^(?:\w+ \/(?:api\/)?(?:v\d\/)?(?:_?health\w*|ready\w*|live\w*|metrics|status|ping|version|info|login|logout|users?(?:\/\{\})?|\{\})?|Health\/\w+)$/;
export const OUTSIDE_HOST = /^[^‹]*\.(?!local$|internal$|svc$|default$)[a-z]{2,}$/;
/** Two projects belong together when one calls this many endpoints that only the other serves. */
export const SHARED_ENDPOINTS = 2;

/** What an interceptor adds to a path, or a proxy takes from it. */
const MOUNT_WORD = /^(?:api|rest|v\d+)$/;

export interface Match {
  site: Site;
  endpoints: Endpoint[];
  /** The host, or a gateway on the way, names their service. */
  isNamed: boolean;
  /** The host that names it. */
  host?: string;
  /** Only the end of the path was compared. */
  isPartial: boolean;
}

function bestFitting(routes: Endpoint[], fit: (route: string[]) => number | undefined): Endpoint[] {
  const fits = routes.map((route) => fit(segmentsOf(route.name)) ?? -1);
  const best = fits.reduce((most, each) => Math.max(most, each), 0);
  return routes.filter((_, at) => fits[at] === best);
}

export const isOwn =
  (site: Site) =>
  (endpoint: Endpoint): boolean =>
    endpoint.servers[0]?.project.path === site.project.path;

const forwards = ({ prefix }: Gateway, { name }: Site): boolean =>
  prefix !== "/" && `${name.slice(name.indexOf("/"))}/`.startsWith(prefix);

/** Routes by their last segment. */
type RouteTable = Map<string, Endpoint[]>;
const endOf = (segments: string[]): string => segments.at(-1)?.toLowerCase() ?? "";
const tableOf = (routes: Endpoint[]): RouteTable => Map.groupBy(routes, ({ name }) => endOf(segmentsOf(name)));

function matchRequest(site: Site, all: RouteTable, gateways: Gateway[]): Match {
  const [path, via = ""] = [site.name.slice(site.name.indexOf("/")), site.via];
  const forwarded = gateways
    .filter((gateway) => forwards(gateway, site))
    .sort((a, b) => b.prefix.length - a.prefix.length)
    .map(({ prefix, host, to }) => ({
      via: host,
      segments: segmentsOf(routePath(to + `${path}/`.slice(prefix.length))),
      isOpen: false,
    }));
  const requests = [...forwarded, { via, segments: segmentsOf(path), isOpen: site.hasOpenBase }];
  const isOutside = OUTSIDE_HOST.test(via);
  // However much of a path is compared, its last segment is.
  const ends = new Set(["{}", ...requests.map(({ segments }) => endOf(segments))]);
  const routes = [...ends]
    .flatMap((end) => all.get(end) ?? [])
    .filter((route) => methodsAgree(route.name, site.name) && (!isOutside || route.service?.toLowerCase() === via));
  // A page's request without a host goes to the service that served the page.
  const isHome = (route: Endpoint): boolean => isOwn(site)(route) && route.service === site.service;
  const home = via === "" && !site.hasOpenBase && forwarded.length === 0 ? routes.filter(isHome) : [];
  const atHome = bestFitting(home, (route) =>
    route.some((segment) => segment !== "{}") || route.length === 0 ? fitOf(segmentsOf(path), route) : undefined,
  );
  if (atHome.length > 0) return { site, endpoints: atHome, isNamed: false, isPartial: false };
  for (const isNamed of [true, false]) {
    for (const isPartial of [false, true]) {
      for (const { via, segments, isOpen } of isNamed ? requests : requests.toReversed()) {
        if (isPartial && (!isOpen || segments.length === 0)) continue;
        const fitting = routes
          .filter(({ name }) => fitOf(segments, segmentsOf(name).slice(-segments.length)) !== undefined)
          .filter((route) => (isNamed ? namingOf(via, route.service) > 0 : !(isHome(route) && isAway(via))));
        for (const among of [fitting.filter(isOwn(site)), fitting]) {
          const endpoints = bestFitting(among, (route) => {
            const compared = isPartial ? route.slice(-segments.length) : route;
            return compared.length > 0 && compared.every((segment) => segment === "{}") && (!isNamed || isPartial)
              ? undefined
              : fitOf(segments, compared);
          });
          const most = Math.max(...endpoints.map((route) => namingOf(via, route.service)));
          if (endpoints.length > 0)
            return {
              site,
              endpoints: endpoints.filter((route) => namingOf(via, route.service) === most),
              isNamed,
              host: isNamed ? via : undefined,
              isPartial,
            };
        }
      }
    }
  }
  return {
    site,
    endpoints: unmounted(
      site,
      routes.filter((route) => !(isHome(route) && isAway(via))),
    ),
    isNamed: false,
    isPartial: true,
  };
}

/** The project's routes that differ from a request only by a prefix such as `/api/v1`. */
function unmounted(site: Site, routes: Endpoint[]): Endpoint[] {
  const split = (segments: string[]): string[][] => {
    const at = segments.findIndex((segment) => !MOUNT_WORD.test(segment));
    return at < 0 ? [segments, []] : [segments.slice(0, at), segments.slice(at)];
  };
  const [mount = [], rest = []] = split(segmentsOf(site.name));
  const fit = (route: string[]): number | undefined => {
    const [own = [], tail = []] = split(route);
    // `/v1/a` is not `/v2/a`.
    const isNested = own.every((word) => mount.includes(word)) || mount.every((word) => own.includes(word));
    return isNested && tail.length > 0 && tail[0] !== "{}" ? fitOf(rest, tail) : undefined;
  };
  const own = bestFitting(routes.filter(isOwn(site)), fit);
  return own.length > 0 ? own : bestFitting(routes, fit);
}

/** A word in a variable's name is a weaker sign than a route of the same project, in another of its services. */
function withinProject({ site, endpoints }: Match, routes: Endpoint[]): Match | undefined {
  if (endpoints.length === 0 || endpoints.some((route) => isOwn(site)(route) || route.service === site.via))
    return undefined;
  const siblings = routes.filter((route) => isOwn(site)(route) && route.service !== site.service);
  const match = matchRequest(site, tableOf(siblings), []);
  return !match.isPartial && match.endpoints.every(({ name }) => !COMMON_NAME.test(name)) ? match : undefined;
}

/**
 * Any project may have a gateway for `/api` or `/login`, so another project's is
 * used only for what the request's own leaves open, and only if it leads that project to several routes.
 */
function matchThroughGateways(sites: Site[], routes: Endpoint[], gateways: Gateway[]): Match[] {
  const byProject = Map.groupBy(gateways, ({ project }) => project);
  const table = tableOf(routes);
  const reached = new Map<string, Set<Endpoint>>();
  const choices = sites.map((site) => {
    const first = matchRequest(
      site,
      table,
      gateways.filter(({ project }) => project.path === site.project.path),
    );
    const direct = withinProject(first, routes) ?? first;
    const isSettled = direct.isNamed || (!direct.isPartial && direct.endpoints.some(isOwn(site)));
    const others = [...byProject].flatMap(([project, own]) => {
      if (isSettled || project.path === site.project.path || !own.some((gateway) => forwards(gateway, site))) return [];
      const match = { ...matchRequest({ ...site, project, service: "" }, table, own), site };
      if (!match.isNamed) return [];
      const evidence = reached.getOrInsert(`${site.project.path}\0${project.path}`, new Set());
      for (const route of match.endpoints) if (!site.isTest && !COMMON_NAME.test(route.name)) evidence.add(route);
      return [{ match, evidence }];
    });
    return { direct, others };
  });
  return choices.map(({ direct, others }) => {
    const [best] = others.sort((a, b) => b.evidence.size - a.evidence.size);
    return best && best.evidence.size >= SHARED_ENDPOINTS ? best.match : direct;
  });
}

/** The routes that each request reaches. Those of the projects that it is deployed with come before all others. */
export function matchRequests(
  sites: Site[],
  routes: Endpoint[],
  gateways: Gateway[],
  deployments: Deployments,
): Match[] {
  const settled = new Map<Site, Match>();
  for (const [project, own] of Map.groupBy(sites, (site) => site.project)) {
    const system = deployments.systemOf(project);
    if (!system) continue;
    const within = matchThroughGateways(
      own,
      routes.filter(({ servers }) => system.has((servers[0] as Site).project.path)),
      gateways.filter((gateway) => system.has(gateway.project.path)),
    );
    for (const match of within) {
      // A host that another system's service has, letter for letter, says more than a path that merely fits.
      const isElsewhere = !match.isNamed && routes.some(({ service }) => service === match.site.via);
      if (match.endpoints.length > 0 && !isElsewhere) settled.set(match.site, match);
    }
  }
  const open = sites.filter((site) => !settled.has(site));
  for (const match of matchThroughGateways(open, routes, gateways)) settled.set(match.site, match);
  return sites.map((site) => settled.get(site) as Match);
}
