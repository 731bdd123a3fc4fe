import type { Call, Term } from "../../syntax/sketch/form.ts";
import { methodsIn } from "../routers.ts";
import type { Found } from "../site.ts";
import { argument, type Framework, itemsOf, lastName, nameOf, type Source } from "../source.ts";
import { givenTo, hole, type Place, parametersOf, textsOf } from "../texts.ts";
import { METHOD, readUrl, routeName } from "../urls.ts";

/** A method that is named after its verb, as `get`, `PostAsJsonAsync` and `getForObject` are. */
const VERB =
  /^(?:Http(?=Get|Post|Put|Patch|Delete))?(get|post|put|patch|delete|head)(?:(?:From|As)Json|For(?:Object|Entity|Location)|String|Stream|ByteArray|Form|JSON|_response|_form)?(?:Async)?$/i;
const REQUEST =
  /^(?:\$?fetch|\$http|ajax|axios|got|ky|use(?:Fetch|SWR)|_*[rR]equest|NewRequest(?:WithContext)?|HttpRequestMessage|RestRequest|exchange|urlopen|curl_init|EventSource)$/;
const CLIENT =
  /http|client|axios|requests?\b|session|\bapi\b|api$|rest|faraday|\bky\b|\bgot\b|superagent|agent|reqwest|\breq\b|tesla|dio\b|provider|^\$$|instance/i;
const NOT_HTTP = /redis|cache|etcd|mongo|s3\b|storage|header|param|\bsession\b(?!.*Session)|^(?:req|request)\b(?!s)/i;
const URL_LABEL = /^(?:url|uri|path|endpoint|RequestUri)$/;
const MAX_WRAPPERS = 3;

interface Request {
  method: Term | undefined;
  url: Term | undefined;
}

function requestOf(call: Call, source: Source): Request | undefined {
  const { name, args } = call;
  const [verb, receiver] = [VERB.exec(name)?.[1], source.receiverText(call)];
  if (/^(?:uri|url)$/.test(name) && args.length > 0 && /client|Request|Builder/i.test(receiver)) {
    const named = [...source.chainOf(call), ...source.after(call)].find(
      (link) => METHOD.test(link.name) || link.name === "method",
    );
    return { method: named?.name === "method" ? named.args[0]?.value : (named?.name ?? "get"), url: args[0]?.value };
  }
  if (args.length === 0 || call.isAnnotation) return undefined;
  const labelled = argument(call, URL_LABEL);
  if (
    verb &&
    (labelled !== undefined || name.startsWith("Http") || (CLIENT.test(receiver) && !NOT_HTTP.test(receiver)))
  )
    return { method: verb, url: labelled ?? args[0]?.value };
  // RTK Query's endpoints, and the project's own request objects.
  const isDescribed =
    name === "{}"
      ? /^(?:query|mutation)$/.test(source.sketch.calls[call.within ?? -1]?.name ?? "")
      : name.endsWith("Request") && labelled !== undefined;
  if (!isDescribed && !REQUEST.test(name) && !(name === "open" && methodsIn(args[0]?.value, source).length > 0))
    return undefined;
  if (
    name === "fetch" &&
    call.receiver !== undefined &&
    !/^(?:window|globalThis|this)$/.test(nameOf(call.receiver) ?? "")
  )
    return undefined;
  const rest = args
    .filter(({ label }) => !label)
    .map(({ value }) => value)
    .slice(name === "NewRequestWithContext" ? 1 : 0);
  const written =
    rest.find((value) => itemsOf(value).length === 0 && methodsIn(value, source).length > 0) ??
    (/^NewRequest|Message$/.test(name) || /method/i.test(lastName(rest[0])) ? rest[0] : undefined);
  const option = args
    .flatMap(({ value }) => itemsOf(value))
    .find(({ label, value }) => !label && nameOf(value) === "method")?.value;
  return {
    method: argument(call, /^(?:method|type)$/i) ?? written ?? option ?? "get",
    url: labelled ?? rest.find((value) => value !== written),
  };
}

/** The address that the client in a call's receiver was made with. */
function baseOf(call: Call, source: Source): string {
  const root = nameOf((source.chainOf(call).at(-1) ?? call).receiver) ?? call.name;
  const imported = source.imported(root);
  const [home = source] = source.project.at(imported ? [imported.path] : []);
  const bases = home.calls.flatMap((made) => {
    const base =
      /^(?:baseUrl|base_uri)$/.test(made.name) ||
      (made.name === "=" && /^Base(?:Address|URL)$/i.test(lastName(made.receiver)))
        ? made.args[0]?.value
        : argument(made, /^(?:base_?(?:url|uri|address)|prefixUrl)$/i);
    return base === undefined ? [] : textsOf(base, { source: home, line: made.line }).slice(0, 1);
  });
  return bases.length === 1 ? `${bases[0]}/` : "";
}

/** A call in a wrapper or in generated code counts where the function around it is called. */
function sitesOf(
  request: Request,
  inner: Place,
  base: string,
  source: Source,
  call: Call,
  place: Place,
  depth: number,
): Found[] {
  const texts = textsOf(request.url, inner);
  const urls = texts.flatMap(
    (text) => (readUrl(text) && (readUrl(/^‹|:\/\//.test(text) ? text : base + text) ?? [])) || [],
  );
  const around = source.functionAround(call.line);
  const isPassedIn =
    around &&
    urls.length === 0 &&
    parametersOf(around, source.language).some((name) => texts.some((text) => text.includes(hole(name))));
  if (around && (isPassedIn || source.isGenerated) && depth < MAX_WRAPPERS) {
    const holder = source.definitions[around.parent]?.shortName;
    const callers = source.project.callsOf(around.shortName).filter(([other, outer]) => {
      const meant = other.functionNamed([nameOf(outer.receiver), outer.name].filter(Boolean).join("."));
      return (
        outer !== call &&
        !requestOf(outer, other) &&
        (meant
          ? meant.path === source.path && meant.definition.name === around.name
          : holder !== undefined && other.mentions(holder))
      );
    });
    return callers.flatMap(([other, outer]) => {
      const next: Place = { source: other, line: outer.line };
      place.given = givenTo(around, source.language, outer, next);
      return sitesOf(request, inner, base, other, outer, next, depth + 1);
    });
  }
  if (source.isGenerated) return [];
  const [method = "any"] = [
    ...methodsIn(request.method, inner.source),
    ...textsOf(request.method, inner),
    ...methodsIn(inner.given?.get(nameOf(request.method) ?? "")?.[0], source),
  ].filter((text) => METHOD.test(text));
  // A bare word is a key, unless a client with an address is given it.
  if (urls.length > 0 && !base && texts.every((text) => !text.includes("/"))) return [];
  if (urls.length === 0)
    return /url|uri|endpoint|http/i.test(texts.join() + nameOf(request.url))
      ? [source.site(call, { kind: "http", role: "client", name: "" })]
      : [];
  return urls.map(({ path, ...rest }) =>
    source.site(call, { kind: "http", role: "client", name: routeName(method, path), ...rest }),
  );
}

export const httpClients: Framework = {
  languages: /./,
  words:
    "fetch axios http Http HTTP https requests httpx aiohttp request client Client HttpClient httpClient RestTemplate WebClient RestClient OkHttpClient HttpGet HttpPost curl_init ajax Faraday HTTParty HTTPoison Req reqwest api ky got useSWR useFetch injectEndpoints createApi urlopen XMLHttpRequest GetAsync PostAsync".split(
      " ",
    ),
  read(call, source) {
    const request = requestOf(call, source);
    const place: Place = { source, line: call.line };
    return request ? sitesOf(request, place, baseOf(call, source), source, call, place, 0) : [];
  },
};
