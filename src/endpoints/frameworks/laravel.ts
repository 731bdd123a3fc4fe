import { itemsOf } from "../../syntax/sketch/form.ts";
import { lastArgument, methodsIn, type Routing, routes } from "../routers.ts";
import type { Found } from "../site.ts";
import { argument, type Framework, nameOf } from "../source.ts";
import { METHOD } from "../urls.ts";
import { resourceRoutes } from "./rails.ts";

const routing: Routing = {
  group: (call) =>
    call.name === "prefix" || (call.name === "group" && call.args.length > 1)
      ? argument(call, /^prefix$/, itemsOf(call.args[0]?.value).length > 0 ? -1 : 0)
      : undefined,
};

/** Laravel and Slim. */
export const laravel: Framework = {
  languages: ["php"],
  words: ["Route", "app", "router", "group"],
  read(call, source) {
    if (!/^(?:Route|\$(?:app|router|group|route))\b/.test(source.receiverText(call)) || call.args.length < 2) return [];
    const handler = lastArgument(call);
    const [controller, action] = itemsOf(handler).map(({ value }) => value);
    const isList = /^(?:match|map)$/.test(call.name);
    let found: Found[] = [];
    if (/^(?:apiR|r)esource$/.test(call.name))
      found = resourceRoutes(
        routing,
        source,
        call,
        (name) => source.functionNamed(`${nameOf(handler)?.replace(/\.class$/, "") ?? ""}.${name}`),
        call.name === "resource" ? [] : ["new", "edit"],
      ).map((site) => ({ ...site, name: site.name.replace(/\/new$/, "/create") }));
    else if (isList || METHOD.test(call.name) || call.name === "any") {
      // A class that is given without a method is called as a function.
      const invoked = /^(.*\.)class$/.exec(nameOf(handler) ?? "")?.[1]?.concat("__invoke");
      const named =
        typeof handler === "string"
          ? handler.replace(/[@:]/, ".")
          : (nameOf(controller)?.replace(/class$/, String(action)) ?? invoked);
      found = routes(
        routing,
        source,
        call,
        isList ? methodsIn(call.args[0]?.value, source) : [call.name],
        call.args[isList ? 1 : 0]?.value,
        named,
      );
    }
    // Laravel serves this file under `/api`.
    return /(?:^|\/)routes\/api\.php$/.test(source.path)
      ? found.map((site) => ({ ...site, name: site.name.replace(" /", " /api/").replace(/\/$/, "") }))
      : found;
  },
};
