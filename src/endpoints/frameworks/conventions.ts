import type { Definition } from "../../languages/shared/facts.ts";
import { routeAt } from "../routers.ts";
import type { Found } from "../site.ts";
import { argument, type Framework, nameOf, type Source } from "../source.ts";
import { routeName } from "../urls.ts";

const REPOSITORY_ROUTES = ["GET ", "POST ", "GET /{}", "PUT /{}", "PATCH /{}", "DELETE /{}"];
const INHERITED = /^(?:(?:save|delete|count|exists)(?:All)?|find(?:All|One)|(?:find|delete|exists)(?:All)?ById)$/;

/** An action of ASP.NET MVC with no route of its own or its class's is served at `/Controller/Action`. */
function actionSites(source: Source, definition: Definition): Found[] {
  const holder = source.definitions[definition.parent];
  if (!holder || !/Controller\s*:/.test(holder.signature) || !/^public (?!override|static)/.test(definition.signature))
    return [];
  const own = source.annotationsOf(definition);
  const isRouted = [...own, ...source.annotationsOf(holder)].some(
    ({ name, args }) => /^(?:Route|NonAction|ApiController)/.test(name) || (name.startsWith("Http") && args.length > 0),
  );
  if (isRouted || definition.shortName === holder.shortName || !/:\s*Controller\b/.test(holder.signature)) return [];
  const verbs = own.filter(({ name }) => name.startsWith("Http")).map(({ name }) => name.slice(4));
  const action =
    own.find(({ name }) => name === "ActionName")?.args[0]?.value ?? definition.shortName.replace(/Async$/, "");
  const route = `${holder.shortName.replace(/Controller$/, "")}/${action}`;
  return (verbs.length > 0 ? verbs : ["any"]).map((verb) => routeAt(source, definition, verb, route));
}

/** Spring Data REST serves each query method of a repository under `search`. */
function searchSites(source: Source, repository: Definition | undefined, path: string): Found[] {
  return source.definitions
    .filter(
      ({ parent, shortName }) => repository && source.definitions[parent] === repository && !INHERITED.test(shortName),
    )
    .flatMap((definition) => {
      const resource = source.annotationsOf(definition).find(({ name }) => name === "RestResource");
      if (resource && nameOf(argument(resource, /^exported$/)) === "false") return [];
      const own = resource && argument(resource, /^path$/);
      return routeAt(
        source,
        definition,
        "get",
        `${path}/search/${typeof own === "string" ? own : definition.shortName}`,
      );
    });
}

/** Routes that follow from names alone: MVC's actions, Razor Pages' handlers and Spring Data REST's repositories. */
export const conventions: Framework = {
  languages: ["csharp", "jvm"],
  words: ["Controller", "PageModel", "RepositoryRestResource"],
  read(call, source) {
    const path = call.name === "RepositoryRestResource" ? argument(call, /^path$/) : undefined;
    if (typeof path !== "string") return [];
    const sites = REPOSITORY_ROUTES.map((route) => {
      const [method = "", tail] = route.split(" ");
      return source.site(call, { kind: "http", role: "server", name: routeName(method, `${path}${tail}`) });
    });
    return [...sites, ...searchSites(source, source.annotated(call), path)];
  },
  readFile(source) {
    const page = /(?:^|\/)Pages(\/.*?)\.cshtml\.cs$/.exec(source.path)?.[1]?.replace(/\/Index$/, "");
    return source.definitions
      .filter(({ kind }) => kind === "method" && source.language === "csharp")
      .flatMap((definition) => {
        const verb = /^On(Get|Post|Put|Delete)/.exec(definition.shortName)?.[1];
        return page !== undefined && verb ? [routeAt(source, definition, verb, page)] : actionSites(source, definition);
      });
  },
};
