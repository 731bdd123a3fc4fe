import type { Call } from "../../syntax/sketch/form.ts";
import { methodsIn, type Routing, routes } from "../routers.ts";
import type { Found } from "../site.ts";
import { argument, type Framework, nameOf, type Source } from "../source.ts";
import { textsOf } from "../texts.ts";
import { METHOD } from "../urls.ts";

const ACTIONS = [
  ["index", "get", ""],
  ["create", "post", ""],
  ["new", "get", "/new"],
  ["edit", "get", "/{}/edit"],
  ["show", "get", "/{}"],
  ["update", "patch", "/{}"],
  ["update", "put", "/{}"],
  ["destroy", "delete", "/{}"],
] as const;

/** Phoenix's name for destroying is `delete`, and Laravel's for creating `store`. */
const SYNONYMS: Record<string, string> = { delete: "destroy", store: "create" };

/** The routes that a resource stands for. */
export function resourceRoutes(
  routing: Routing,
  source: Source,
  call: Call,
  controller: string,
  leftOut: string[] = [],
): Found[] {
  const listed = (label: RegExp): string[] | undefined => {
    const list = argument(call, label) ?? source.after(call).find(({ name }) => label.test(name))?.args[0]?.value;
    return list === undefined
      ? undefined
      : textsOf(list, { source, line: call.line }).map((name) => SYNONYMS[name] ?? name);
  };
  const [only, except = []] = [listed(/^only$/), listed(/^except$/)];
  const isSingle = call.name === "resource" && source.language === "ruby";
  return ACTIONS.filter(
    ([action]) =>
      (only?.includes(action) ?? true) &&
      ![...except, ...leftOut].includes(action) &&
      !(isSingle && action === "index"),
  ).flatMap(([action, method, tail]) =>
    routes(
      routing,
      source,
      call,
      [method],
      { join: [argument(call, /^path$/, 0) ?? null, isSingle ? tail.replace("/{}", "") : tail] },
      `${controller}.${action}`,
    ),
  );
}

const routing: Routing = {
  group(call, source) {
    const path = argument(call, /^path$/, 0);
    if (/^(?:namespace|scope|resource)$/.test(call.name)) return path ?? "";
    if (call.name === "resources") return { join: [path ?? null, "/{}"] };
    return call.name === "collection" && source.language === "ruby" ? ".." : undefined;
  },
};

/** Rails, Sinatra and Phoenix. */
export const rails: Framework = {
  languages: ["ruby", "elixir"],
  words: ["routes", "sinatra", "Sinatra", "router", "Router", "Grape"],
  paths: /(?:^|\/)config\/routes\b.*\.rb$/,
  read(call, source) {
    const { name, args, receiver } = call;
    if (receiver !== undefined || args.length === 0) return [];
    const path = args[0]?.label ?? args[0]?.value;
    if (/^resources?$/.test(name))
      return resourceRoutes(routing, source, call, nameOf(args[1]?.value) ?? `${path}_controller`);
    const target = argument(call, /^to$/, 2) ?? (name === "root" || args[0]?.label ? args[0]?.value : undefined);
    const handler =
      typeof target === "string"
        ? nameOf(args[1]?.value)
          ? `${nameOf(args[1]?.value)}.${target}`
          : target.replace(/^.*\//, "").replace("#", "_controller.")
        : undefined;
    if (name === "root") return routes(routing, source, call, ["get"], "", handler);
    if (typeof path !== "string" || !(METHOD.test(name) || name === "live" || name === "match")) return [];
    const methods = name === "match" ? methodsIn(argument(call, /^via$/), source) : [name === "live" ? "get" : name];
    return routes(
      routing,
      source,
      call,
      methods,
      argument(call, /^on$/) === "collection" ? `../${path}` : path,
      handler,
    );
  },
};
