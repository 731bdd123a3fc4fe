import { groupsNamed, lastArgument, type Routing, routes } from "../routers.ts";
import type { Framework } from "../source.ts";
import { METHOD } from "../urls.ts";

const routing: Routing = {
  group: groupsNamed(/^(?:scope|resource)$/),
  mount(call) {
    if (call.name === "nest" || call.name === "mount")
      return { prefix: call.args[0]?.value, router: lastArgument(call) };
    return /^(?:merge|service|configure)$/.test(call.name) ? { router: lastArgument(call) } : undefined;
  },
};

/** axum, actix-web and Rocket. */
export const axum: Framework = {
  languages: ["rust"],
  words: ["axum", "actix_web", "rocket", "Router"],
  read(call, source) {
    if (call.isAnnotation)
      return METHOD.test(call.name) ? routes(routing, source, call, [call.name], call.args[0]?.value) : [];
    const last = call.name === "route" ? source.callIn(lastArgument(call)) : undefined;
    const chain = last ? [last, ...source.chainOf(last)] : [];
    const path = call.args.length > 1 ? call.args[0]?.value : undefined;
    return chain
      .filter(({ name }) => METHOD.test(name) || name === "any")
      .flatMap(({ name, args }) => routes(routing, source, call, [name], path, (args[0] ?? last?.args[0])?.value));
  },
};
