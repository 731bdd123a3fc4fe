import type { Call } from "../../syntax/sketch/form.ts";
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
  languages: ["go"],
  words: ["HandleFunc", "Handle", "gin", "chi", "echo", "mux", "fiber", "GET", "POST"],
  read(call, source) {
    const { name, args } = call;
    if (!call.receiver || args.length === 0 || routing.mount?.(call, source)) return [];
    // echo takes middleware after the handler, and the others before it.
    const handler = source.mentions("echo") && METHOD.test(name) ? args[1]?.value : lastArgument(call);
    const methods = [...source.chainOf(call), ...source.after(call)].flatMap((link) =>
      link.name === "Methods" ? methodsIn({ items: link.args }, source) : [],
    );
    // gorilla's `r.Methods("GET").Path("/a").Handler(h)`.
    const handlerAfter = (): Call | undefined =>
      source.after(call).find((link) => /^Handler(?:Func)?$/.test(link.name));
    const served = name === "Path" ? handlerAfter() : undefined;
    if (served) return routes(routing, source, call, methods, args[0]?.value, lastArgument(served));
    // A prefix with no methods is mostly a mount or a file server.
    const under = name === "PathPrefix" && methods.length > 0 ? handlerAfter() : undefined;
    if (under)
      return ["", "/*"].flatMap((tail) =>
        routes(routing, source, call, methods, { join: [args[0]?.value ?? null, tail] }, lastArgument(under)),
      );
    // gin's and echo's verbs are in capitals, and their paths need no slash.
    const isCapital = /^[A-Z]+$/.test(name) && METHOD.test(name) && typeof args[0]?.value === "string";
    const receiver = source.receiverText(call);
    const isClient = /\bhttp\b|client/i.test(receiver) && !/\b(?:Group|NewRouter)\b/.test(receiver);
    if (isCapital && !isClient)
      return routes(routing, source, call, [name], args[0]?.value, args.length > 1 ? handler : undefined);
    if (args.length < 2) return [];
    if (/^Static(?:File)?(?:FS)?$/.test(name) && source.mentions("gin", "echo", "fiber")) {
      const path = { join: [args[0]?.value ?? null, name.includes("File") ? "" : "/*"] };
      return routes(routing, source, call, source.mentions("echo") ? ["get"] : ["get", "head"], path);
    }
    if (METHOD.test(name) || name === "Any")
      return startsWithPath(call, source) && !isClient && typeof handler !== "string"
        ? routes(routing, source, call, [name], args[0]?.value, handler)
        : [];
    if (!/^(?:Handle|HandleFunc|HandlerFunc|Method|MethodFunc|Match)$/.test(name)) return [];
    const first = methodsIn(args[0]?.value, source);
    if (name === "Match" && first.length === 0) return [];
    if (first.length > 0) return routes(routing, source, call, first, args[1]?.value, handler);
    const [, method, path = ""] =
      /^(?:([A-Z]+) +)?(.*)/.exec(textsOf(args[0]?.value, { source, line: call.line })[0] ?? "") ?? [];
    return path.includes("/") ? routes(routing, source, call, method ? [method] : methods, path, handler) : [];
  },
};
