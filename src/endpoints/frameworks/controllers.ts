import { languageById } from "../../languages/index.ts";
import type { Call } from "../../syntax/sketch/form.ts";
import { basesOf, type Class, heirsOf, isAbstract } from "../classes.ts";
import { methodsIn } from "../routers.ts";
import { setting } from "../settings.ts";
import { argument, type Framework, type Source } from "../source.ts";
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

/** What the whole application is served under: NestJS's global prefix, or Spring's context path. */
function globalPrefix(source: Source): string {
  const { project, path, language } = source;
  if (languageById(language)?.platform === "jvm")
    return CONTEXT_PATHS.map((key) => setting(key, source)).find(Boolean) ?? "";
  const [found] =
    language === "typescript"
      ? project.callsOf("setGlobalPrefix").filter(([main]) => path.startsWith(main.path.replace(/[^/]*$/, "")))
      : [];
  return (found && textsOf(found[1].args[0]?.value, { source: found[0], line: found[1].line }).find(isKnown)) ?? "";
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
    const verb = VERB.exec(call.name)?.[1];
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
    const names = written.flatMap((path) =>
      (holder ? mounts : [{ prefix: "", type: "" }]).flatMap(({ prefix: mount = "", type }) => {
        const prefix = isCsharp && /^~?\//.test(path) ? "" : mount;
        const full = `${isClient ? (base?.path ?? "") : globalPrefix(source)}/${prefix}/${path.replace(/^~/, "")}`
          .replace("[controller]", type.replace(/Controller$/, ""))
          .replace("[action]", method.shortName.replace(/Async$/, ""));
        return (methods.length > 0 ? methods : ["any"]).map((each) => routeName(each, full));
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
