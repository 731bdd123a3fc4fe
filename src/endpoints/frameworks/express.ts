import { posix } from "node:path";
import { folderOf, isInside } from "../../base/paths.ts";
import { itemsOf } from "../../syntax/sketch/form.ts";
import { argumentFor } from "../parameters.ts";
import { lastArgument, methodsIn, type Routing, routes, startsWithPath } from "../routers.ts";
import { argument, type Framework, lastName, type Source } from "../source.ts";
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
      (typeof (itemsOf(first?.value)[0] ?? first)?.value === "string" ||
        /path|prefix|base|url|^[A-Z_]+$/i.test(lastName(first?.value)) ||
        "join" in Object(first?.value));
    return { prefix: hasPath ? first?.value : undefined, router: lastArgument(call) };
  },
};

/** Fastify's autoload serves each folder below the one that it is given under that folder's name. */
function loadedPrefix(source: Source): string {
  const { project, path } = source;
  const loads = project.once(loadedPrefix, () =>
    project.all.flatMap((main) =>
      main.calls
        .filter((call) => call.name === "register" && /^(?:fastify)?autoload$/i.test(lastName(call.args[0]?.value)))
        .map((call) => {
          const folder = main.callIn(argument(call, /^dir$/))?.args.at(-1)?.value;
          const prefix = itemsOf(argument(call, /^options$/)).find(({ label }) => label === "prefix")?.value;
          return {
            root: posix.join(folderOf(main.path), String(folder)),
            prefix: typeof prefix === "string" ? prefix : "",
          };
        }),
    ),
  );
  const load = loads.find(({ root }) => isInside(root, path));
  return load ? `${load.prefix}${folderOf(path).slice(load.root.length).replaceAll("/_", "/:")}/` : "";
}

const ROUTER = /(?:app|router|routes?|server|fastify|instance|express|hono)\b/i;

/** Express, and the routers that follow it: Fastify, Hono and Koa. */
export const express: Framework = {
  languages: ["ecmascript"],
  words: ["express", "Router", "router", "app", "fastify", "Hono", "server"],
  read(call, source) {
    const described = call.name === "route" ? argumentFor(call, "handler", -1) : undefined;
    if (described !== undefined) {
      const methods = methodsIn(argument(call, /^method$/), source);
      return routes(
        routing,
        source,
        call,
        methods,
        { join: [loadedPrefix(source), argument(call, /^(?:url|path)$/) ?? ""] },
        described,
      );
    }
    // Hono's `on` takes the methods first.
    const listed = call.name === "on" && call.args.length > 2 ? methodsIn(call.args[0]?.value, source) : [];
    if (listed.length > 0) return routes(routing, source, call, listed, call.args[1]?.value, lastArgument(call));
    if (!METHOD.test(call.name) && call.name !== "all") return [];
    const [receiver, handler] = [source.receiverText(call), lastArgument(call)];
    if (!ROUTER.test(receiver) || /\b(?:request|supertest|agent|axios)\b/.test(receiver) || itemsOf(handler).length > 0)
      return [];
    const isChained = source.chainOf(call).some(({ name, args }) => name === "route" && args.length === 1);
    if (!isChained && (call.args.length < 2 || !startsWithPath(call, source))) return [];
    const path = isChained ? "" : (call.args[0]?.value ?? null);
    return routes(routing, source, call, [call.name], { join: [loadedPrefix(source), path] }, handler);
  },
};
