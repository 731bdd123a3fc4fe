// Joins clients to servers. Between two projects a link needs more evidence than a shared name.
import type { Confidence } from "../graph/trace/link.ts";
import type { Endpoint, Gateway, Site } from "./site.ts";
import { topicPattern } from "./topics.ts";
import { fitOf, HOLE, methodsAgree, routePath, segmentsOf } from "./urls.ts";

const VAGUE_WORD =
  /^(?:service|svc|api|app|server|frontend|backend|web|host|hostname|addr|address|url|uri|base|endpoint|port|https?|lb|get|this|self|env|config|settings|localhost|default|cluster|local|\d*)$/;
/** What nearly every service has, and so says nothing of which is meant. */
const COMMON_NAME =
  /^(?:\w+ \/(?:api\/)?(?:v\d\/)?(?:_?health\w*|ready\w*|live\w*|metrics|status|ping|version|info|login|logout|users?(?:\/\{\})?|\{\})?|Health\/\w+)$/;
const OUTSIDE_HOST = /^[^‹]*\.(?!local$|internal$|svc$|default$)[a-z]{2,}$/;
/** Two projects belong together when one calls this many endpoints that only the other serves. */
const SHARED_ENDPOINTS = 2;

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

/** How many words of a host name an endpoint's service. */
function namingOf(via: string, { servers: [server] }: Endpoint): number {
  const [hints, words] = [wordsOf(via), wordsOf(server?.service ?? "")];
  const isMeant = (hint: string): boolean =>
    words.some((word) => word === hint || (hint.length >= SHORTEST_STEM && word.startsWith(hint)));
  return via === server?.service ? hints.length + 1 : new Set(hints.filter(isMeant)).size;
}

/** A service that spells out another host is not calling itself. */
const isAway = (via: string): boolean => wordsOf(via.replace(HOLE, " ")).length > 0;

interface Match {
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

const isOwn =
  (site: Site) =>
  (endpoint: Endpoint): boolean =>
    endpoint.servers[0]?.project.path === site.project.path;

function matchRequest(site: Site, all: Endpoint[], gateways: Gateway[]): Match {
  const [path, via = ""] = [site.name.slice(site.name.indexOf("/")), site.via];
  const routes = all.filter(
    (route) => methodsAgree(route.name, site.name) && (!OUTSIDE_HOST.test(via) || route.service?.toLowerCase() === via),
  );
  const forwarded = gateways
    .filter(({ prefix }) => prefix !== "/" && `${path}/`.startsWith(prefix))
    .sort(
      (a, b) =>
        Number(b.project.path === site.project.path) - Number(a.project.path === site.project.path) ||
        b.prefix.length - a.prefix.length,
    )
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
          isNamed ? namingOf(via, route) > 0 : !(isAway(via) && isHome(route)),
        );
        if (isPartial && (!isOpen || segments.length === 0)) continue;
        for (const among of [fitting.filter(isOwn(site)), fitting]) {
          const endpoints = bestFitting(among, (route) => {
            const compared = isPartial ? route.slice(-segments.length) : route;
            return compared.length > 0 && compared.every((segment) => segment === "{}") && !isNamed
              ? undefined
              : fitOf(segments, compared);
          });
          const most = Math.max(...endpoints.map((route) => namingOf(via, route)));
          if (endpoints.length > 0)
            return { site, endpoints: endpoints.filter((route) => namingOf(via, route) === most), isNamed, isPartial };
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
  const matches = client
    .filter(({ name }) => name !== "")
    .map((site) =>
      site.kind === "http"
        ? matchRequest(site, routes, gateways)
        : matchName(site, [...(byName.get(`${site.kind} ${site.name}`) ?? []), ...wildcardsFor(site)]),
    );

  const pairOf = (site: Site, { servers }: Endpoint): string => `${site.project.path}\0${servers[0]?.project.path}`;
  const shared = new Map<string, Set<Endpoint>>();
  for (const {
    site,
    endpoints: [only, other],
    isPartial,
  } of matches)
    if (
      only &&
      !other &&
      !isPartial &&
      site.kind !== "env" &&
      !site.isTest &&
      !COMMON_NAME.test(only.name) &&
      /\w/.test(only.name)
    )
      shared.getOrInsert(pairOf(site, only), new Set()).add(only);

  const confidenceOf = ({ site, endpoints: fitting, isNamed, isPartial }: Match, endpoint: Endpoint): Confidence => {
    // A message reaches every consumer.
    const isOnly = fitting.length === 1 || site.kind === "message";
    if (isOwn(site)(endpoint))
      return isOnly && !isPartial ? "exact" : isOnly || isNamed || site.kind !== "http" ? "likely" : "name";
    if (site.isTest || site.kind === "env" || endpoint.servers.every(({ isTest }) => isTest)) return "name";
    if (isNamed) return isOnly && !isPartial && !COMMON_NAME.test(endpoint.name) ? "exact" : "likely";
    // A subscription to everything says nothing of whose messages it gets.
    const isDistinct = site.kind !== "http" && !COMMON_NAME.test(endpoint.name) && /\w/.test(endpoint.name);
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
