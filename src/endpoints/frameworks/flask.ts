import { methodsIn, type Routing, routes } from "../routers.ts";
import { argument, type Framework } from "../source.ts";
import { METHOD } from "../urls.ts";

const PREFIX = /^(?:url_)?prefix$/;

const routing: Routing = {
  group: (call) => (/^(?:APIRouter|Blueprint)$/.test(call.name) ? argument(call, PREFIX) : undefined),
  mount(call) {
    if (call.name === "mount") return { prefix: call.args[0]?.value, router: argument(call, /^app$/, 1) };
    if (call.name !== "include_router" && call.name !== "register_blueprint") return undefined;
    const prefix = argument(call, PREFIX);
    return {
      prefix,
      router: call.args[0]?.value,
      replaces: prefix !== undefined && call.name === "register_blueprint",
    };
  },
};

/** Flask and FastAPI. */
export const flask: Framework = {
  languages: /^python$/,
  words: ["route", "router", "app", "api", "add_url_rule", "flask", "fastapi"],
  read(call, source) {
    const isAdded = /^add_(?:url_rule|api_route)$/.test(call.name);
    const applied = source.after(call).find(({ name }) => name === "()");
    if (
      !isAdded &&
      !(
        (call.isAnnotation || applied) &&
        call.receiver &&
        (METHOD.test(call.name) || /^(?:api_)?route$/.test(call.name))
      )
    )
      return [];
    const path = argument(call, /^(?:path|rule)$/, 0);
    if (typeof path === "string" && !/^(?:\/|$)/.test(path)) return [];
    const listed = METHOD.test(call.name) ? [call.name] : methodsIn(argument(call, /^methods$/), source);
    const handler = isAdded
      ? argument(call, /^(?:view_func|endpoint)$/, call.args.length - 1)
      : applied?.args[0]?.value;
    return routes(routing, source, call, listed.length > 0 ? listed : ["get"], path, handler);
  },
};
