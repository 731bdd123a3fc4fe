import { languageById } from "../../languages/index.ts";
import type { Call } from "../../syntax/sketch/form.ts";
import { basesOf, type Class, heirsOf, isAbstract } from "../classes.ts";
import { methodsIn } from "../routers.ts";
import { setting } from "../settings.ts";
import { argument, type Framework, lastName, type Source } from "../source.ts";
import { textsOf } from "../texts.ts";
import { isKnown, readUrl, routeName } from "../urls.ts";
import { registeredBase } from "./http-bases.ts";

const PATH = /^(?:value|path|template)$/i;
const CLASS_PREFIX = /^(?:RequestMapping|Path|Route|RoutePrefix|Controller|HttpExchange|FeignClient)$/;
const REMOTE = /^(?:FeignClient|RegisterRestClient|Client)$/;
const CONTEXT_PATHS = [
  "server.servlet.context-path",
  "server.servlet.contextPath",
  "server.context-path",
  "server.contextPath",
  "spring.webflux.base-path",
  "quarkus.http.root-path",
];
const VERB = /^(?:Http)?(Get|Post|Put|Patch|Delete|Head|Options|All)(?:Mapping|Exchange)?$/i;

const startupCalls = ({ project, path }: Source, name: string): [Source, Call][] =>
  project.callsOf(name).filter(([main]) => path.startsWith(main.path.replace(/[^/]*$/, "")));

/** What the whole application is served under: NestJS's global prefix, or Spring's context path. */
function globalPrefix(source: Source): string {
  const { language } = source;
  if (languageById(language)?.platform === "jvm")
    return CONTEXT_PATHS.map((key) => setting(key, source)).find(Boolean) ?? "";
  const [found] = language === "typescript" ? startupCalls(source, "setGlobalPrefix") : [];
  return (found && textsOf(found[1].args[0]?.value, { source: found[0], line: found[1].line }).find(isKnown)) ?? "";
}

/** NestJS puts a route's version after the global prefix, unless it is told to read that from a header. */
function versionsOf(source: Source, annotations: Call[]): string[] {
  const [[main, enabled] = []] = source.language === "typescript" ? startupCalls(source, "enableVersioning") : [];
  if (!main || !enabled || !/^(?:URI)?$/.test(lastName(argument(enabled, /^type$/)))) return [""];
  const own = annotations
    .map((each) => (each.name === "Version" ? each.args[0]?.value : argument(each, /^version$/)))
    .find(Boolean);
  const written = own
    ? textsOf(own, { source, line: annotations[0]?.line ?? 1 })
    : textsOf(argument(enabled, /^defaultVersion$/), { source: main, line: enabled.line });
  const prefix = argument(enabled, /^prefix$/) ?? "v";
  return written.map((version) => (isKnown(version) ? `${typeof prefix === "string" ? prefix : ""}${version}` : ""));
}

function pathsOf(annotation: Call, source: Source): string[] {
  const path = annotation.name === "FeignClient" ? argument(annotation, /^path$/) : argument(annotation, PATH, 0);
  return path === undefined ? [] : textsOf(path, { source, line: annotation.line });
}

/** A class's own, or else those of the nearest base that has some. */
function prefixesOf(type: Class, route: Call): string[] {
  const prefixes = [type, ...basesOf(type)].values().map(({ source, definition }) =>
    source
      .annotationsOf(definition)
      .filter((each) => each !== route && CLASS_PREFIX.test(each.name))
      .flatMap((annotation) => pathsOf(annotation, source)),
  );
  return prefixes.find((paths) => paths.length > 0) ?? [];
}

/** The routes of an abstract class or an interface are served by each controller below it. */
function servingClasses(type: Class): Class[] {
  const heirs = isAbstract(type) ? heirsOf(type).filter((heir) => !isAbstract(heir)) : [];
  return heirs.length > 0 ? heirs : [type];
}

/** Annotated methods: Spring, JAX-RS, Micronaut, ASP.NET, NestJS and Symfony; and the clients of Feign, Retrofit and Refit. */
export const controllers: Framework = {
  languages: ["jvm", "csharp", "typescript", "php"],
  words:
    "Controller RestController RequestMapping GetMapping PostMapping Path Route HttpGet HttpPost FeignClient HttpExchange GetExchange retrofit2 Refit RegisterRestClient micronaut".split(
      " ",
    ),
  // Refit's interfaces need not name it, as its `using` may be global.
  paths: /(?:^|\/)I[A-Z]\w*(?:Service|Api|API|Client)\.cs$/,
  read(call, source) {
    const annotated = call.isAnnotation ? source.annotated(call) : undefined;
    const method =
      source.definitions.find(({ name }) => name === `${annotated?.name}.__invoke` && source.language === "php") ??
      annotated;
    const verb = call.name === "Sse" ? "get" : VERB.exec(call.name)?.[1];
    if (!method || !/method|function/.test(method.kind) || (!verb && !/^(?:RequestMapping|Route)$/.test(call.name)))
      return [];
    const [own, holder] = [source.annotationsOf(method), source.definitions[method.parent]];
    if (!verb && own.some(({ name }) => VERB.test(name))) return [];
    const outer = source.annotationsOf(holder);
    const written = [call, ...own.filter(({ name }) => /^(?:Path|Route)$/.test(name))]
      .map((annotation) => pathsOf(annotation, source))
      .find((paths) => paths.length > 0) ?? [""];
    const methods = verb ? [verb] : methodsIn(argument(call, /^methods?$/), source);
    const remote = outer.find(({ name }) => REMOTE.test(name));
    const isCsharp = source.language === "csharp";
    const isRefit = isCsharp && holder?.kind === "interface" && call.name === verb;
    const isClient = remote !== undefined || isRefit || call.name.endsWith("Exchange") || source.mentions("retrofit2");
    const classes = holder
      ? isClient
        ? [{ source, definition: holder }]
        : servingClasses({ source, definition: holder })
      : [];
    const mounts = classes.flatMap((type) => {
      const prefixes = prefixesOf(type, call);
      return (prefixes.length > 0 ? prefixes : [undefined]).map((prefix) => ({
        prefix,
        type: type.definition.shortName,
      }));
    });
    // With no route at all, an action is served by convention.
    if (isCsharp && written[0] === "" && holder?.kind === "class" && mounts.every(({ prefix }) => prefix === undefined))
      return [];
    const address = remote
      ? textsOf(argument(remote, /^(?:url|baseUri)$/) ?? argument(remote, /^(?:name|value|id|configKey)$/, 0), {
          source,
          line: remote.line,
        })[0]
      : isRefit
        ? registeredBase(source, holder.shortName)
        : undefined;
    const base = address?.includes("/") ? readUrl(`${address}/`) : undefined;
    const named = remote && argument(remote, /^(?:name|value)$/, 0);
    const isLocal = /localhost|127\.0\.0\.1|‹/.test(base?.via ?? "");
    const via =
      (isLocal ? (typeof named === "string" ? named : undefined) : (base?.via ?? address)) ??
      (isClient ? holder?.shortName : undefined);
    const starts = isClient
      ? [base?.path ?? ""]
      : versionsOf(source, [...own, ...outer]).map((version) => `${globalPrefix(source)}/${version}`);
    const names = written.flatMap((path) =>
      (holder ? mounts : [{ prefix: "", type: "" }]).flatMap(({ prefix: mount = "", type }) => {
        const prefix = isCsharp && /^~?\//.test(path) ? "" : mount;
        const tail = `${prefix}/${path.replace(/^~/, "")}`
          .replace("[controller]", type.replace(/Controller$/, ""))
          .replace("[action]", method.shortName.replace(/Async$/, ""));
        return starts.flatMap((start) =>
          (methods.length > 0 ? methods : ["any"]).map((each) => routeName(each, `${start}/${tail}`)),
        );
      }),
    );
    return names.map((name) =>
      source.site(call, {
        kind: "http",
        role: isClient ? "client" : "server",
        name,
        via,
        hasOpenBase: isClient && !remote,
      }),
    );
  },
};
