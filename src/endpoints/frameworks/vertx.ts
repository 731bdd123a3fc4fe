import { groupsNamed, lastArgument, type Routing, routes, startsWithPath } from "../routers.ts";
import type { Framework } from "../source.ts";
import { METHOD } from "../urls.ts";

const routing: Routing = {
  group: groupsNamed(/^path$/),
  mount: (call) =>
    call.name === "mountSubRouter" ? { prefix: call.args[0]?.value, router: lastArgument(call) } : undefined,
};

/** Vert.x, Javalin and Spark. */
export const vertx: Framework = {
  languages: ["jvm"],
  words: ["RoutingContext", "Router", "javalin", "spark"],
  read(call, source) {
    if (!METHOD.test(call.name) || call.isAnnotation || call.args.length === 0) return [];
    const chained = source.after(call).findLast(({ name }) => /^(?:blockingH|h)andler$/.test(name));
    const hasHandler = chained ?? (call.args.length > 1 && /^(?:app|Spark|)(?: |$)/.test(source.receiverText(call)));
    return hasHandler && startsWithPath(call, source)
      ? routes(routing, source, call, [call.name], call.args[0]?.value, lastArgument(chained ?? call))
      : [];
  },
};
