import { type Call, itemsOf, type Term } from "../../syntax/sketch/form.ts";
import { methodsIn, type Routing, routes } from "../routers.ts";
import type { Found } from "../site.ts";
import { argument, type Framework, nameOf, type Source } from "../source.ts";
import { METHOD } from "../urls.ts";

const PREFIX = /^(?:url_)?prefix$/;

const routing: Routing = {
  group(call, _, isBlock) {
    if (call.name === "Namespace") return argument(call, /^path$/, 0);
    // A router may be of the project's own subclass, or come from its factory.
    return isBlock ? undefined : argument(call, PREFIX);
  },
  parent: (call) => (call.name === "Api" ? argument(call, /^app$/, 0) : undefined),
  mount(call) {
    if (/^(?:mount|add_subapp)$/.test(call.name))
      return { prefix: call.args[0]?.value, router: argument(call, /^app$/, 1) };
    if (!/^(?:include_router|register_blueprint|add_namespace)$/.test(call.name)) return undefined;
    const prefix = call.name === "add_namespace" ? argument(call, /^path$/, 1) : argument(call, PREFIX);
    return { prefix, router: call.args[0]?.value, replaces: prefix !== undefined && call.name !== "include_router" };
  },
};

/** A class serves the methods that it has. */
function classRoutes(source: Source, call: Call, path: Term | undefined, view: Found["symbol"]): Found[] {
  if (view?.definition.kind !== "class") return [];
  const all = source.project.modules.index.factsOf(view.path)?.definitions ?? [];
  return all
    .filter(({ name, shortName }) => METHOD.test(shortName) && name === `${view.definition.name}.${shortName}`)
    .flatMap((definition) =>
      routes(routing, source, call, [definition.shortName], path).map((site) => ({
        ...site,
        symbol: { path: view.path, definition },
      })),
    );
}

/** Calls that are given their handlers, and are no decorators. */
function addedRoutes(call: Call, source: Source): Found[] {
  const [first, second] = call.args.map(({ value }) => value);
  const classNamed = (term: Term | undefined): Found["symbol"] => source.functionNamed(nameOf(term) ?? "");
  if (call.name === "add_resource")
    return call.args
      .slice(1)
      .flatMap(({ label, value }) => (label ? [] : classRoutes(source, call, value, classNamed(first))));
  if (call.name === "Application")
    return itemsOf(argument(call, /^handlers$/, 0)).flatMap(({ value }) => {
      const [path, view] = itemsOf(value);
      return classRoutes(source, call, path?.value, classNamed(view?.value));
    });
  const verb = (nameOf(call.receiver) === "web" ? /^(\w+)$/ : /^add_(\w+)$/).exec(call.name)?.[1] ?? "";
  if (METHOD.test(verb) && second !== undefined) return routes(routing, source, call, [verb], first, second);
  if (!/^(?:add_(?:url_rule|api_route|route)|Route)$/.test(call.name)) return [];
  // aiohttp's `add_route` takes the method first.
  const leading = methodsIn(first, source);
  const path = argument(call, /^(?:path|rule)$/, leading.length);
  if (typeof path === "string" && !/^(?:\/|$)/.test(path)) return [];
  const handler =
    argument(call, /^view_func$/) ?? argument(call, /^endpoint$/, call.args.filter(({ label }) => !label).length - 1);
  const made = source.callIn(handler);
  const view = made?.name === "as_view" ? made.receiver : made ? { name: made.name } : handler;
  const listed = [...leading, ...methodsIn(argument(call, /^methods$/), source)];
  const served = listed.length > 0 ? [] : classRoutes(source, call, path, classNamed(view));
  return served.length > 0 ? served : routes(routing, source, call, listed.length > 0 ? listed : ["get"], path, view);
}

/** Flask with its REST extensions, FastAPI, Starlette, aiohttp and Tornado. */
export const flask: Framework = {
  languages: ["python"],
  words: ["route", "router", "app", "api", "add_url_rule", "flask", "fastapi", "starlette", "aiohttp", "tornado"],
  read(call, source) {
    const applied = source.after(call).find(({ name }) => name === "()");
    if (!call.isAnnotation && !applied) return addedRoutes(call, source);
    if (!call.receiver || !(METHOD.test(call.name) || /^(?:(?:api_)?route|websocket)$/.test(call.name))) return [];
    const path = argument(call, undefined, 0) ?? argument(call, /^(?:path|rule)$/);
    if (typeof path === "string" && !/^(?:\/|$)/.test(path)) return [];
    const definition = call.isAnnotation ? source.annotated(call) : undefined;
    if (definition?.kind === "class") return classRoutes(source, call, path, { path: source.path, definition });
    const listed = METHOD.test(call.name) ? [call.name] : methodsIn(argument(call, /^methods$/), source);
    return routes(routing, source, call, listed.length > 0 ? listed : ["get"], path, applied?.args[0]?.value);
  },
};
