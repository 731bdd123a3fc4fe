// Tells a request from other calls, and which of its arguments are the method and the URL.
import { type Call, itemsOf, type Term } from "../../syntax/sketch/form.ts";
import { methodsIn } from "../routers.ts";
import { argument, isFunction, lastName, nameOf, type Source } from "../source.ts";
import { textsOf } from "../texts.ts";
import { METHOD } from "../urls.ts";

export interface Request {
  method?: Term;
  url: Term | undefined;
  /** The arguments that may be objects with the method or the URL. */
  options?: Term[];
  /** The call is a request whatever its URL looks like. */
  isCertain?: boolean;
}

/** A method that is named after its verb, as `get`, `PostAsJsonAsync` and `getForObject` are. */
const VERB =
  /^(?:Http(?=Get|Post|Put|Patch|Delete))?(get|post|put|patch|delete|head)(?:(?:From|As)Json(?:AsAsyncEnumerable)?|For(?:Object|Entity|Location)|String|Stream|ByteArray|Form|JSON|Abs|_response|_form)?(?:Async)?$/i;
const REQUEST =
  /^(?:[$o]?fetch|\$http|ajax|axios|got|ky|use(?:Fetch|SWR)|_*[rR]equest|NewRequest(?:WithContext)?|HttpRequestMessage|RestRequest|exchange|callApi|call_api|invokeAPI|urlopen|curl_init|EventSource)$/;
const CLIENT =
  /http|client|axios|requests?\b|session|\bapi\b|api$|rest|faraday|\bky\b|\bgot\b|superagent|agent|reqwest|\breq\b|tesla|dio\b|provider|^\$$|jquery|instance/i;
const NOT_HTTP = /redis|cache|etcd|mongo|s3\b|storage|header|param|\bsession\b(?!.*Session)|^(?:req|request)\b(?!s)/i;
/** A whole URL, or a path after something named like an address. */
const ADDRESS = /^(?:https?:\/\/|‹[^›]*(?:ur[li]|host|addr|endpoint)[^›]*›(?::[^/]*)?\/\w)/i;
export const URL_LABEL = /^(?:url|uri|path|endpoint|RequestUri)$/;

/** A builder takes its URL in one call of a chain, and its method in another. */
function builtRequest(call: Call, source: Source): Request | undefined {
  const { name } = call;
  const receiver = source.receiverText(call);
  const isBuilder =
    (/^(?:uri|url)$/.test(name) && /client|Request|Builder/i.test(receiver)) ||
    (name === "newBuilder" && receiver.includes("HttpRequest"));
  if (!isBuilder) return undefined;
  const after = source.after(call);
  const named = [...source.chainOf(call), ...after].find((link) => METHOD.test(link.name) || link.name === "method");
  // WebClient's `uri(builder -> builder.path(...))`.
  const inner = source.calls.find((each) => each.name === "path" && source.sketch.calls[each.within ?? -1] === call);
  const url = (inner ?? call).args[0]?.value ?? null;
  return {
    method: named?.name === "method" ? named.args[0]?.value : (named?.name ?? "get"),
    url,
  };
}

function verbRequest(call: Call, source: Source): Request | undefined {
  const { name, args } = call;
  // Ruby's `Net::HTTP::Post.new(uri)`.
  const verb = name === "new" ? /HTTP\.(\w+)$/.exec(nameOf(call.receiver) ?? "")?.[1] : VERB.exec(name)?.[1];
  if (!verb || !METHOD.test(verb)) return undefined;
  // At the end of a builder's chain, the argument is a body or a type.
  if (
    source
      .chainOf(call)
      .some((link) => /^(?:request|newBuilder|url|uri)$/.test(link.name) && source.language === "java")
  )
    return undefined;
  const [receiver, labelled, first] = [source.receiverText(call), argument(call, URL_LABEL), args[0]?.value];
  const isRequest =
    labelled !== undefined ||
    name.startsWith("Http") ||
    (CLIENT.test(receiver) && !NOT_HTTP.test(receiver)) ||
    (!/cache|map\b/i.test(receiver) && textsOf(first, { source, line: call.line }).some((text) => ADDRESS.test(text)));
  // A body may have a `url` of its own.
  const url = args[0]?.label || itemsOf(first).length > 0 ? (labelled ?? first) : first;
  return isRequest ? { method: verb, url, options: [url ?? null] } : undefined;
}

/** PHP's curl is told its URL and its method one option at a time. */
function curlRequest(call: Call, source: Source): Request | undefined {
  const around = source.functionAround(call.line);
  const option = (name: string): Call | undefined =>
    source.calls.find(
      (each) =>
        each.line >= (around?.line ?? 0) &&
        each.line <= (around?.end ?? each.line) &&
        lastName(each.args[1]?.value) === name,
    );
  if (call.name !== "curl_init" && lastName(call.args[1]?.value) !== "CURLOPT_URL") return undefined;
  const isPost = option("CURLOPT_POST") ?? option("CURLOPT_POSTFIELDS");
  return {
    method: option("CURLOPT_CUSTOMREQUEST")?.args[2]?.value ?? (isPost ? "post" : "get"),
    url: call.args.at(-1)?.value,
  };
}

function plainRequest(call: Call, source: Source): Request | undefined {
  const { name, args } = call;
  const labelled = argument(call, URL_LABEL);
  // An instance of axios is called with its options, whatever it is named.
  const isCalledWithOptions =
    call.receiver === undefined &&
    args.length === 1 &&
    argument(call, /^url$/) !== undefined &&
    methodsIn(argument(call, /^method$/), source).length > 0;
  // RTK Query's endpoints, and the project's own request objects.
  const isDescribed =
    name === "{}"
      ? /^(?:query|mutation)$/.test(source.sketch.calls[call.within ?? -1]?.name ?? "")
      : labelled !== undefined && (name.endsWith("Request") || isCalledWithOptions);
  const isOpened = name === "open" && methodsIn(args[0]?.value, source).length > 0;
  if (!isDescribed && !REQUEST.test(name) && !isOpened) return undefined;
  if (
    name === "fetch" &&
    call.receiver !== undefined &&
    !/^(?:window|globalThis|this)$/.test(nameOf(call.receiver) ?? "")
  )
    return undefined;
  const rest = args
    .filter(({ label, value }) => !label && !isFunction(value))
    .map(({ value }) => value)
    .slice(name === "NewRequestWithContext" ? 1 : 0);
  const written =
    rest.find((value) => itemsOf(value).length === 0 && methodsIn(value, source).length > 0) ??
    (/^NewRequest|Message$/.test(name)
      ? rest[0]
      : rest.slice(0, 2).find((value) => /method|verb/i.test(lastName(value))));
  const first = rest.find((value) => value !== written);
  // Python's urllib posts whenever it is given a body.
  const implied = source.language === "python" && argument(call, /^data$/) !== undefined ? "post" : undefined;
  return {
    method: args.find(({ label }) => /^(?:method|type)$/i.test(label ?? ""))?.value ?? written ?? implied,
    url:
      first !== undefined && itemsOf(first).length === 0 && !args.some(({ label }) => URL_LABEL.test(label ?? ""))
        ? first
        : (labelled ?? first),
    options: rest.filter((value) => value !== written).slice(0, 2),
    isCertain: /^(?:fetch|ajax|\$http|axios)$/.test(name) && /script$|^(?:tsx|vue|svelte|text)$/.test(source.language),
  };
}

export function requestOf(call: Call, source: Source): Request | undefined {
  const { name, args } = call;
  // JAX-RS's `target.path("a").request().get()`.
  const sent =
    name === "request" && source.language === "java"
      ? source.after(call).find((link) => METHOD.test(link.name))
      : undefined;
  if (sent) return { method: sent.name, url: call.receiver };
  if (args.length === 0 || call.isAnnotation) return undefined;
  if (name === "<form>") return { method: args[0]?.value, url: args[1]?.value, isCertain: true };
  if (name === "sendBeacon") return { method: "post", url: args[0]?.value };
  if (name.startsWith("curl_")) return curlRequest(call, source);
  return builtRequest(call, source) ?? verbRequest(call, source) ?? plainRequest(call, source);
}
