import { groupsNamed, type Routing, routes, startsWithPath } from "../routers.ts";
import type { Framework } from "../source.ts";
import { METHOD } from "../urls.ts";

const named = groupsNamed(/^(?:route|path|nest)$/);

const routing: Routing = {
  // Spring's Kotlin DSL writes `"/a".nest { }`.
  group: (call, ...rest) =>
    call.name === "nest" && typeof call.receiver === "string" ? call.receiver : named?.(call, ...rest),
  mount: (call) =>
    call.receiver === undefined && /Rout(?:es?|ing)$/.test(call.name) ? { router: { name: call.name } } : undefined,
};

/** Ktor, and Spring's router functions. */
export const ktor: Framework = {
  languages: ["jvm"],
  words: ["routing", "Route", "RouterFunction", "RouterFunctions", "coRouter"],
  read(call, source) {
    if (!METHOD.test(call.name) || call.isAnnotation) return [];
    const isSpring = /^[A-Z]+$/.test(call.name) && call.args.length > 0 && startsWithPath(call, source);
    const isKtor = source.language === "kotlin" && call.receiver === undefined && source.mentions("ktor");
    const path = call.args[0]?.label ? undefined : call.args[0]?.value;
    const hasPath = isSpring || call.args.some(({ label }) => label === "{}");
    return isSpring || isKtor ? routes(routing, source, call, [call.name], hasPath ? path : undefined) : [];
  },
};
