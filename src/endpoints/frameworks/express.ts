import { lastArgument, methodsIn, type Routing, routes, startsWithPath } from "../routers.ts";
import { argument, type Framework, itemsOf, lastName } from "../source.ts";
import { METHOD } from "../urls.ts";

const routing: Routing = {
  group: (call) =>
    call.args.length === 1 && /^(?:route|basePath|prefix|Router)$/.test(call.name)
      ? argument(call, /^prefix$/, call.name === "Router" ? -1 : 0)
      : undefined,
  mount(call) {
    if (call.name === "register") return { prefix: argument(call, /^prefix$/), router: call.args[0]?.value };
    if (!/^(?:use|route|mount)$/.test(call.name) || (call.name !== "use" && call.args.length < 2)) return undefined;
    const [first] = call.args;
    const hasPath =
      call.args.length > 1 &&
      (typeof first?.value === "string" ||
        /path|prefix|base|url|^[A-Z_]+$/i.test(lastName(first?.value)) ||
        "join" in Object(first?.value));
    return { prefix: hasPath ? first?.value : undefined, router: lastArgument(call) };
  },
};

const ROUTER = /(?:app|router|routes?|server|fastify|instance|express|hono)\b/i;

/** Express, and the routers that follow it: Fastify, Hono and Koa. */
export const express: Framework = {
  languages: /script$|^tsx$/,
  words: ["express", "Router", "router", "app", "fastify", "Hono", "server"],
  read(call, source) {
    if (call.name === "route" && argument(call, /^handler$/) !== undefined)
      return routes(
        routing,
        source,
        call,
        methodsIn(argument(call, /^method$/), source),
        argument(call, /^(?:url|path)$/),
        argument(call, /^handler$/),
      );
    if (!METHOD.test(call.name) && call.name !== "all") return [];
    const [receiver, handler] = [source.receiverText(call), lastArgument(call)];
    if (!ROUTER.test(receiver) || /\b(?:request|supertest|agent|axios)\b/.test(receiver) || itemsOf(handler).length > 0)
      return [];
    const isChained = source.chainOf(call).some(({ name, args }) => name === "route" && args.length === 1);
    if (!isChained && (call.args.length < 2 || !startsWithPath(call, source))) return [];
    return routes(routing, source, call, [call.name], isChained ? undefined : call.args[0]?.value, handler);
  },
};
