import { groupsNamed, lastArgument, methodsIn, type Routing, routes, startsWithPath } from "../routers.ts";
import type { Framework } from "../source.ts";
import { textsOf } from "../texts.ts";
import { METHOD } from "../urls.ts";

const routing: Routing = {
  group: groupsNamed(/^(?:Group|Route|PathPrefix)$/),
  mount(call, source) {
    const stripped = call.name === "Handle" ? source.callIn(call.args[1]?.value) : undefined;
    if (stripped?.name === "StripPrefix") return { prefix: stripped.args[0]?.value, router: lastArgument(stripped) };
    return call.name === "Mount" ? { prefix: call.args[0]?.value, router: lastArgument(call) } : undefined;
  },
};

/** net/http, gin, chi, echo, fiber and gorilla. */
export const go: Framework = {
  languages: /^go$/,
  words: ["HandleFunc", "Handle", "gin", "chi", "echo", "mux", "fiber", "GET", "POST"],
  read(call, source) {
    const { name, args } = call;
    if (args.length < 2 || !call.receiver || routing.mount?.(call, source)) return [];
    const handler = lastArgument(call);
    if (METHOD.test(name) || name === "Any")
      return startsWithPath(call, source) &&
        !/\bhttp\b|client/i.test(source.receiverText(call)) &&
        typeof handler !== "string"
        ? routes(routing, source, call, [name], args[0]?.value, handler)
        : [];
    if (!/^(?:Handle|HandleFunc|Method|MethodFunc)$/.test(name)) return [];
    const first = methodsIn(args[0]?.value, source);
    if (first.length > 0) return routes(routing, source, call, first, args[1]?.value, handler);
    const [, method, path = ""] =
      /^(?:([A-Z]+) +)?(.*)/.exec(textsOf(args[0]?.value, { source, line: call.line })[0] ?? "") ?? [];
    const chained = source
      .after(call)
      .flatMap((next) => (next.name === "Methods" ? methodsIn({ items: next.args }, source) : []));
    return path.includes("/") ? routes(routing, source, call, method ? [method] : chained, path, handler) : [];
  },
};
