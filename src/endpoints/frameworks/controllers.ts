import type { Call } from "../../syntax/sketch/form.ts";
import { methodsIn } from "../routers.ts";
import { argument, type Framework, type Source } from "../source.ts";
import { isKnown, textsOf } from "../texts.ts";
import { routeName } from "../urls.ts";

const PATH = /^(?:value|path|template)$/i;
const CLASS_PREFIX = /^(?:RequestMapping|Path|Route|RoutePrefix|Controller|HttpExchange|FeignClient)$/;
const VERB = /^(?:Http)?(Get|Post|Put|Patch|Delete|Head|Options|All)(?:Mapping|Exchange)?$/i;

/** What the whole application is served under: NestJS's global prefix, or Spring's context path. */
function globalPrefix(source: Source): string {
  const { project, path, language } = source;
  if (language === "java" || language === "kotlin")
    return textsOf("$".concat("{server.servlet.context-path:}"), { source, line: 1 })[0] ?? "";
  const [found] =
    language === "typescript"
      ? project.callsOf("setGlobalPrefix").filter(([main]) => path.startsWith(main.path.replace(/[^/]*$/, "")))
      : [];
  return (found && textsOf(found[1].args[0]?.value, { source: found[0], line: found[1].line }).find(isKnown)) ?? "";
}

/** Annotated methods: Spring, JAX-RS, Micronaut, ASP.NET, NestJS and Symfony; and the clients of Feign, Retrofit and Refit. */
export const controllers: Framework = {
  languages: /^(?:java|kotlin|scala|csharp|typescript|php)$/,
  words:
    "Controller RestController RequestMapping GetMapping PostMapping Path Route HttpGet HttpPost FeignClient HttpExchange GetExchange retrofit2 Refit".split(
      " ",
    ),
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
    const pathsOf = (annotation: Call | undefined): string[] => {
      const path =
        annotation &&
        argument(
          annotation,
          annotation.name === "FeignClient" ? /^path$/ : PATH,
          annotation.name === "FeignClient" ? -1 : 0,
        );
      return path === undefined ? [] : textsOf(path, { source, line: call.line });
    };
    const written = [call, ...own.filter(({ name }) => /^(?:Path|Route)$/.test(name))]
      .map(pathsOf)
      .find((paths) => paths.length > 0) ?? [""];
    const prefixes = outer.filter((each) => each !== call && CLASS_PREFIX.test(each.name)).flatMap(pathsOf);
    const methods = verb ? [verb] : methodsIn(argument(call, /^methods?$/), source);
    const remote = outer.find(({ name }) => name === "FeignClient");
    const isClient = remote !== undefined || call.name.endsWith("Exchange") || source.mentions("retrofit2", "Refit");
    const via = remote && textsOf(argument(remote, /^(?:name|value|url)$/, 0), { source, line: remote.line })[0];
    const names = written.flatMap((path) =>
      (prefixes.length === 0 || (source.language === "csharp" && /^~?\//.test(path)) ? [""] : prefixes).flatMap(
        (prefix) => {
          const full = `${isClient ? "" : globalPrefix(source)}/${prefix}/${path.replace(/^~/, "")}`
            .replace("[controller]", holder?.shortName.replace(/Controller$/, "") ?? "")
            .replace("[action]", method.shortName.replace(/Async$/, ""));
          return (methods.length > 0 ? methods : ["any"]).map((each) => routeName(each, full));
        },
      ),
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
