// The prefixes that a route gets from its router: by groups, by blocks around it, and by mounts in any file.
import type { Definition } from "../languages/shared/facts.ts";
import { roleOf } from "../syntax/file-role.ts";
import { type Call, itemsOf, type Term } from "../syntax/sketch/form.ts";
import { parametersOf } from "./parameters.ts";
import type { Found } from "./site.ts";
import { argument, isFunction, lastName, nameOf, type Source } from "./source.ts";
import { textsOf } from "./texts.ts";
import { HOLE, isKnown, METHOD, routeName } from "./urls.ts";
import { bindingsOf } from "./values.ts";

/** How a framework puts routers together. */
export interface Routing {
  /** The prefix that a call gives to what is chained on it, assigned from it, or written in its block. */
  group?(call: Call, source: Source, isBlock: boolean): Term | undefined;
  /** The router that a new one is made on, where that is not the receiver. */
  parent?(call: Call): Term | undefined;
  /** A call that puts another router, or several, under a prefix. `replaces` drops that router's own. */
  mount?(
    call: Call,
    source: Source,
  ): { prefix?: Term; router: Term | Term[] | undefined; replaces?: boolean } | undefined;
}

interface Mount {
  source: Source;
  call: Call;
  prefix?: Term;
  replaces?: boolean;
  /** The router's variable, or the lines of the function that fills it. With neither, the whole file. */
  name?: string;
  lines?: [number, number];
}

const MAX_DEPTH = 12;
const MAX_PREFIXES = 8;
const MAX_BARRELS = 3;

export const groupsNamed =
  (names: RegExp, labels = /^(?:url_)?prefix$/): Routing["group"] =>
  (call) =>
    names.test(call.name) ? argument(call, labels, 0) : undefined;

function targetOf(
  router: Term | undefined,
  source: Source,
  line: number,
  hops = 0,
): (Pick<Mount, "name" | "lines"> & { path: string }) | undefined {
  const call = source.callIn(router);
  const module =
    typeof router === "string"
      ? router
      : call && /^(?:require|import|include)$/.test(call.name)
        ? call.args[0]?.value
        : undefined;
  if (typeof module === "string") return source.project.modules.resolve(source.path, module)[0];
  if (module) return targetOf(module, source, line);
  if (
    call &&
    /^(?:routes|middleware|Handler|StripPrefix)$/.test(call.name) &&
    (call.args.length > 0 ||
      source.bindings.has(lastName(call.receiver)) ||
      source.imported(nameOf(call.receiver) ?? ""))
  )
    return targetOf(call.args.at(-1)?.value ?? call.receiver, source, line);
  const name = nameOf(router) ?? [nameOf(call?.receiver), call?.name].filter(Boolean).join(".");
  const imported = source.imported(name);
  const defined = source.functionNamed(name);
  if (defined && /function|method/.test(defined.definition.kind) && (!imported || imported.path === defined.path))
    return { path: defined.path, lines: [defined.definition.start, defined.definition.end] };
  if (imported) {
    const [[home], exported = ""] = [source.project.at([imported.path]), imported.name];
    if (exported !== "default" && home?.bindings.has(exported)) return { path: imported.path, name: exported };
    // A barrel passes on what it imports.
    const isPassedOn = home?.imported(exported) && hops < MAX_BARRELS;
    return home && isPassedOn ? targetOf({ name: exported }, home, 1, hops + 1) : { path: imported.path };
  }
  return bindingsOf(name, { source, line }).length > 0 ? { path: source.path, name: lastName(router) } : undefined;
}

function mountsOf(routing: Routing, { project }: Source): Map<string, Mount[]> {
  return project.once(routing, () => {
    const mounts = project.all.flatMap((source) =>
      source.calls.flatMap((call) => {
        const mount = routing.mount?.(call, source);
        const targets = mount ? [mount.router].flat().flatMap((one) => targetOf(one, source, call.line) ?? []) : [];
        return targets.map((target) => ({ ...mount, ...target, source, call }));
      }),
    );
    return Map.groupBy(mounts, ({ path }) => path);
  });
}

function joined(starts: string[], term: Term | undefined, source: Source, line: number): string[] {
  const written = term === undefined || isFunction(term) ? [""] : textsOf(term, { source, line });
  // A helper that adds routes has their paths from its callers.
  const given = written.every(isKnown) ? [] : textsOf(term, { source, line, asksCallers: true }).filter(isKnown);
  const ends = (given.length > 0 ? given : written).map((text) => text.replace(/^‹[^›]*›(?=\/|$)/, ""));
  return [...new Set(starts.flatMap((start) => ends.map((end) => `${start}/${end}`)))].slice(0, MAX_PREFIXES);
}

/** Whether a term is a call's chain, or a list that has it. */
function holds(term: Term, call: Call, source: Source): boolean {
  if (!term || typeof term !== "object") return false;
  const parts = "join" in term ? term.join : itemsOf(term).map(({ value }) => value);
  return source.callIn(term)?.start === call.start || parts.some((part) => holds(part, call, source));
}

/** A test may mount a program's routes anywhere, which says nothing of where the program serves them. */
const shapes = (mounter: Source, router: Source): boolean =>
  roleOf(mounter.path) !== "test" || roleOf(router.path) === "test";

/** The prefixes of the router that `receiver` stands for, at a call. */
function prefixesAt(
  routing: Routing,
  source: Source,
  at: Call,
  receiver: Term | undefined,
  depth: number,
  names: string[] = [],
): string[] {
  if (depth > MAX_DEPTH) return [""];
  const link = source.callIn(receiver);
  const mounts = (mountsOf(routing, source).get(source.path) ?? []).filter(
    (mount) => mount.call !== at && shapes(mount.source, source),
  );
  if (link) {
    const isReplaced = mounts.some(({ name, replaces }) => replaces && (name === undefined || names.includes(name)));
    return joined(
      prefixesAt(routing, source, link, routing.parent?.(link) ?? link.receiver, depth + 1, names),
      isReplaced ? undefined : routing.group?.(link, source, false),
      source,
      link.line,
    );
  }
  const name = lastName(receiver);
  for (let outer = source.sketch.calls[at.within ?? -1]; outer; outer = source.sketch.calls[outer.within ?? -1]) {
    const prefix = routing.group?.(outer, source, true) ?? routing.mount?.(outer, source)?.prefix;
    const isOwn =
      name && bindingsOf(name, { source, line: at.line }).some(({ line }) => line >= outer.line && line < at.line);
    if (!isOwn && (prefix !== undefined || (outer.receiver !== undefined && /^group$/i.test(outer.name))))
      return joined(prefixesAt(routing, source, outer, outer.receiver, depth + 1), prefix, source, outer.line);
  }
  const inSight =
    name && !names.includes(name) ? bindingsOf(nameOf(receiver) as string, { source, line: at.line }) : undefined;
  // Go's methods reach a field through a receiver of any name.
  const fields = nameOf(receiver)?.includes(".") ? source.bindings.get(name)?.filter(({ isMember }) => isMember) : [];
  const binding = (inSight?.length === 0 ? fields : inSight)?.findLast(({ value }) => source.callIn(value));
  if (binding)
    return prefixesAt(routing, source, source.callIn(binding.value) as Call, binding.value, depth + 1, [
      ...names,
      name,
    ]);

  const imported = source.imported(nameOf(receiver) ?? "");
  const [home] = source.project.at(imported?.name ? [imported.path] : []);
  const made = home?.bindings.get(imported?.name ?? "")?.[0]?.value;
  if (home?.callIn(made))
    return prefixesAt(routing, home, home.callIn(made) as Call, made, depth + 1, [imported?.name as string]);

  const given = source.sketch.bindings
    .filter(({ value, line }) => line <= at.line && holds(value, at, source))
    .map((found) => found.name);
  const known = [...names, name, ...given];
  const own = mounts.filter((mount) =>
    mount.lines ? mount.lines[0] <= at.line && at.line <= mount.lines[1] : known.includes(mount.name ?? "."),
  );
  const fitting = own.length > 0 ? own : mounts.filter((mount) => !mount.lines && mount.name === undefined);
  if (fitting.length > 0)
    return fitting.flatMap((mount) =>
      joined(
        prefixesAt(routing, mount.source, mount.call, mount.call.receiver, depth + 1),
        mount.prefix,
        mount.source,
        mount.call.line,
      ),
    );

  const around = source.functionAround(at.line);
  const position = around && name ? parametersOf(around, source.language).indexOf(name) : -1;
  if (!around || position < 0) return [""];
  const isExtension = /\(this /.test(around.signature);
  const callers = source.project
    .callsOf(around.shortName)
    .filter(([other, call]) => shapes(other, source) && (other.calleeOf(call)?.path ?? source.path) === source.path);
  const passed = callers.flatMap(([other, call]) =>
    prefixesAt(routing, other, call, isExtension ? call.receiver : call.args[position]?.value, depth + 1),
  );
  return passed.length > 0 ? [...new Set(passed)] : [""];
}

/** The methods that a term names, as text or as constants such as `HttpMethod.Post`. */
export function methodsIn(term: Term | undefined, source: Source): string[] {
  const items = source.callIn(term)?.args ?? itemsOf(term);
  if (items.length > 0) return items.flatMap(({ value }) => methodsIn(value, source));
  const word = (typeof term === "string" ? term : lastName(term)).replace(/^Method/, "");
  // A variable may be called `options` or `post`, and a constant is not written so.
  return METHOD.test(word) && (typeof term === "string" || /^[A-Z]/.test(word)) ? [word] : [];
}

/** The server sites of one route. With no methods it takes any. */
export function routes(
  routing: Routing,
  source: Source,
  call: Call,
  methods: string[],
  path: Term | undefined,
  handler?: Term,
): Found[] {
  const paths = joined(prefixesAt(routing, source, call, call.receiver, 0), path, source, call.line);
  const names = (methods.length > 0 ? methods : ["any"]).flatMap((method) =>
    paths.map((each) => routeName(method, each.replace(HOLE, "{}"))),
  );
  return [...new Set(names)].map((name) => source.site(call, { kind: "http", role: "server", name }, handler));
}

/** Gives sites a handler that their framework has found itself. */
export const servedBy = (symbol: Found["symbol"], sites: Found[]): Found[] =>
  sites.map((site) => ({ ...site, symbol: symbol ?? site.symbol }));

/** The server site of a route that no call declares, at its handler. */
export function routeAt({ path }: Source, definition: Definition, method: string, route: string): Found {
  const { line } = definition;
  return {
    kind: "http",
    role: "server",
    name: routeName(method, route),
    path,
    line,
    end: line,
    symbol: { path, definition },
  };
}

/** Whether a call's first argument is a path, and so no key of a map or a cache. */
export function startsWithPath(call: Call, source: Source): boolean {
  return textsOf(call.args[0]?.value, { source, line: call.line }).some((text) => /^(?:‹[^›]*›)?\/|^\*?$/.test(text));
}

export const lastArgument = ({ args }: Call): Term | undefined => args.findLast(({ label }) => !label)?.value;
