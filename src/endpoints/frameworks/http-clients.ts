import type { Call } from "../../syntax/sketch/form.ts";
import { hole } from "../../syntax/sketch/form.ts";
import { heirsOf } from "../classes.ts";
import { callersOf, classAround, isConstructor, parametersOf } from "../parameters.ts";
import { methodsIn } from "../routers.ts";
import type { Found } from "../site.ts";
import { type Framework, nameOf, type Source } from "../source.ts";
import { textsOf } from "../texts.ts";
import { METHOD, readUrl, routeName } from "../urls.ts";
import { givenTo, membersOf, type Place, resolved, type Value } from "../values.ts";
import { baseOf } from "./http-bases.ts";
import { type Request, requestOf, URL_LABEL } from "./http-requests.ts";

const MAX_WRAPPERS = 3;
const PATH_PARAMETER = /(?:path|ur[li]|endpoint|route|resource)$/i;

/** A request, where it is made, and the base address of its client. */
interface Sent {
  request: Request;
  place: Place;
  base: string;
}

function urlTexts({ request, place }: Sent): string[] {
  const members = membersOf(request.url, URL_LABEL, place);
  const values: Value[] = members.length > 0 ? members : [[request.url ?? null, place]];
  return values.flatMap(([term, at]) => textsOf(term, at));
}

function methodsOf({ request, place }: Sent): string[] {
  const options = (request.options ?? []).flatMap((term) => membersOf(term, /^(?:method|type)$/i, place));
  const values: Value[] = request.method === undefined ? options : [[request.method, place]];
  const methods = values.flatMap(([term, at]) => [
    ...methodsIn(term, at.source),
    ...textsOf(term, at),
    ...methodsIn(at.given?.get(nameOf(term) ?? "")?.[0], at.source),
    ...resolved(term, at).flatMap(([value, { source }]) => methodsIn(value, source)),
  ]);
  const known = new Set(methods.filter((text) => METHOD.test(text)).map((text) => text.toLowerCase()));
  return known.size > 0 ? [...known] : [values.length > 0 ? "any" : "get"];
}

/** Whether a parameter holds the path, and not only an id in it or the address before it. */
function holdsPath(name: string, text: string): boolean {
  const at = text.split("?")[0]?.indexOf(hole(name)) ?? -1;
  if (at < 0) return false;
  if (!readUrl(text) || readUrl(text)?.path === "/") return true;
  const isInPath = /(?:^|[^/])\/(?!\/)/.test(text.slice(0, at));
  return isInPath && PATH_PARAMETER.test(name);
}

/** A call in a wrapper or in generated code counts where the function around it is called. */
function sitesOf(sent: Sent, source: Source, call: Call, place: Place, depth: number): Found[] {
  const { request, base } = sent;
  const texts = urlTexts(sent);
  const around = source.functionAround(call.line);
  const isPassedIn =
    around &&
    !isConstructor(around, source) &&
    parametersOf(around, source.language).some((name) =>
      texts.every((text) => holdsPath(name, text) || text.startsWith(`‹${name}.`)),
    );
  if (around && (isPassedIn || source.isGenerated) && depth < MAX_WRAPPERS) {
    const callers = callersOf(around, source).filter(([, outer]) => outer !== call);
    const sites = callers.flatMap(([other, outer]) => {
      const next: Place = { source: other, line: outer.line };
      place.given = givenTo(around, source, outer, next);
      return sitesOf(sent, other, outer, next, depth + 1);
    });
    place.given = undefined;
    if (sites.length > 0 || !texts.some(readUrl)) return sites;
  }
  if (source.isGenerated) return [];
  const all = texts.flatMap((text) => (readUrl(text) && readUrl(/^‹|:\/\//.test(text) ? text : base + text)) ?? []);
  // A bare address beside longer URLs is their start, before the path is appended.
  const urls = all.some(({ path }) => path !== "/") ? all.filter(({ path }) => path !== "/") : all;
  // A bare word is a key, unless a client with an address is given it.
  if (urls.length > 0 && !base && !request.isCertain && texts.every((text) => !/\/|^‹[^›]*ur[li]›/i.test(text)))
    return [];
  if (urls.length === 0)
    return request.isCertain || /url|uri|endpoint|http/i.test(texts.join() + nameOf(request.url))
      ? [source.site(call, { kind: "http", role: "client", name: "" })]
      : [];
  return methodsOf(sent).flatMap((method) =>
    urls.map(({ path, via, hasOpenBase }) => ({
      ...source.site(call, { kind: "http", role: "client", name: routeName(method, path), via }),
      // Only a browser can send a request that has no host, so any other client was given one somewhere.
      hasOpenBase: hasOpenBase || (via === "" && !request.isCertain),
      wrapped: depth,
    })),
  );
}

/** A base class's request whose URL starts with a member that each subclass supplies. */
function inheritedSites(sent: Sent, call: Call): Found[] {
  const { source, line } = sent.place;
  const definition = classAround(source, line);
  const own = definition ? urlTexts(sent) : [];
  if (!definition || !own.every((text) => text.startsWith("‹"))) return [];
  return heirsOf({ source, definition }).flatMap((heir) => {
    source.project.steps = 0;
    const place = { source, line, heir };
    const isOwn = urlTexts({ ...sent, place }).every((text) => own.includes(text));
    const sites = isOwn ? [] : sitesOf({ ...sent, place }, source, call, place, 0);
    return sites.filter(({ name }) => name !== "").map((site) => ({ ...site, isInherited: true }));
  });
}

export const httpClients: Framework = {
  words:
    "fetch axios http Http HTTP https requests httpx aiohttp request client Client HttpClient httpClient RestTemplate restTemplate WebClient RestClient OkHttpClient HttpRequest HttpGet HttpPost curl_init ajax getJSON jQuery post Faraday HTTParty HTTPoison Req reqwest api ky got useSWR useFetch injectEndpoints createApi urlopen XMLHttpRequest GetAsync PostAsync callApi call_api invokeAPI WebTarget sendBeacon form hx".split(
      " ",
    ),
  readsTemplates: true,
  read(call, source) {
    const request = requestOf(call, source);
    const place: Place = { source, line: call.line };
    if (!request) return [];
    const sent = { request, place, base: baseOf(call, source) };
    const inherited = inheritedSites(sent, call);
    return inherited.length > 0 ? inherited : sitesOf(sent, source, call, place, 0);
  },
};
