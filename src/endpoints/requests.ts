// Finds the routes that a request may reach: by its path, its host, and the gateways on its way.
import type { Endpoint, Gateway, Site } from "./site.ts";
import { fitOf, HOLE, methodsAgree, routePath, segmentsOf } from "./urls.ts";

const VAGUE_WORD =
  /^(?:service|svc|api|app|server|frontend|backend|web|host|hostname|addr|address|url|uri|base|endpoint|port|https?|lb|get|this|self|env|config|settings|localhost|default|cluster|local|\d*)$/;
/** What nearly every service has, and so says nothing of which is meant. */
export const COMMON_NAME =
  /^(?:\w+ \/(?:api\/)?(?:v\d\/)?(?:_?health\w*|ready\w*|live\w*|metrics|status|ping|version|info|login|logout|users?(?:\/\{\})?|\{\})?|Health\/\w+)$/;
export const OUTSIDE_HOST = /^[^‹]*\.(?!local$|internal$|svc$|default$)[a-z]{2,}$/;
/** Two projects belong together when one calls this many endpoints that only the other serves. */
export const SHARED_ENDPOINTS = 2;

/** A word of a host or a variable this long names a service that starts with it, as `BALANCES_URI` does `balancereader`. */
const SHORTEST_STEM = 6;
/** What an interceptor adds to a path, or a proxy takes from it. */
const MOUNT_WORD = /^(?:api|rest|v\d+)$/;

const wordsOf = (text: string): string[] =>
  text
    .split(/[^A-Za-z\d]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/)
    .map((word) => word.toLowerCase())
    .filter((word) => !VAGUE_WORD.test(word))
    .map((word) => word.replace(/s$|service$/, ""));

/** How many words of a host name a service. */
export function namingOf(via: string, service: string | undefined): number {
  const [hints, words] = [wordsOf(via), wordsOf(service ?? "")];
  const isMeant = (hint: string): boolean =>
    words.some((word) => word === hint || (hint.length >= SHORTEST_STEM && word.startsWith(hint)));
  return via === service ? hints.length + 1 : new Set(hints.filter(isMeant)).size;
}

/** A service that spells out another host is not calling itself. */
const isAway = (via: string): boolean => wordsOf(via.replace(HOLE, " ")).length > 0;

export interface Match {
  site: Site;
  endpoints: Endpoint[];
  /** The host, or a gateway on the way, names their service. */
  isNamed: boolean;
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

function matchRequest(site: Site, all: Endpoint[], gateways: Gateway[]): Match {
  const [path, via = ""] = [site.name.slice(site.name.indexOf("/")), site.via];
  const routes = all.filter(
    (route) => methodsAgree(route.name, site.name) && (!OUTSIDE_HOST.test(via) || route.service?.toLowerCase() === via),
  );
  const forwarded = gateways
    .filter((gateway) => forwards(gateway, site))
    .sort((a, b) => b.prefix.length - a.prefix.length)
    .map(({ prefix, host, to }) => ({
      via: host,
      segments: segmentsOf(routePath(to + `${path}/`.slice(prefix.length))),
      isOpen: false,
    }));
  const requests = [...forwarded, { via, segments: segmentsOf(path), isOpen: site.hasOpenBase }];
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
        const fitting = routes.filter((route) =>
          isNamed ? namingOf(via, route.service) > 0 : !(isAway(via) && isHome(route)),
        );
        if (isPartial && (!isOpen || segments.length === 0)) continue;
        for (const among of [fitting.filter(isOwn(site)), fitting]) {
          const endpoints = bestFitting(among, (route) => {
            const compared = isPartial ? route.slice(-segments.length) : route;
            return compared.length > 0 && compared.every((segment) => segment === "{}") && !isNamed
              ? undefined
              : fitOf(segments, compared);
          });
          const most = Math.max(...endpoints.map((route) => namingOf(via, route.service)));
          if (endpoints.length > 0)
            return {
              site,
              endpoints: endpoints.filter((route) => namingOf(via, route.service) === most),
              isNamed,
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
      routes.filter((route) => !(isAway(via) && isHome(route))),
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
  const match = matchRequest(site, siblings, []);
  return !match.isPartial && match.endpoints.every(({ name }) => !COMMON_NAME.test(name)) ? match : undefined;
}

/**
 * The routes that each request reaches. Any project may have a gateway for `/api` or `/login`, so another project's is
 * used only for what the request's own leaves open, and only if it leads that project to several routes.
 */
export function matchRequests(sites: Site[], routes: Endpoint[], gateways: Gateway[]): Match[] {
  const byProject = Map.groupBy(gateways, ({ project }) => project);
  const reached = new Map<string, Set<Endpoint>>();
  const choices = sites.map((site) => {
    const first = matchRequest(
      site,
      routes,
      gateways.filter(({ project }) => project.path === site.project.path),
    );
    const direct = withinProject(first, routes) ?? first;
    const isSettled = direct.isNamed || (!direct.isPartial && direct.endpoints.some(isOwn(site)));
    const others = [...byProject].flatMap(([project, own]) => {
      if (isSettled || project.path === site.project.path || !own.some((gateway) => forwards(gateway, site))) return [];
      const match = { ...matchRequest({ ...site, project, service: "" }, routes, own), site };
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
