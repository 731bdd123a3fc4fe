import { type Call, itemsOf, type Term } from "../../syntax/sketch/form.ts";
import { basesOf } from "../classes.ts";
import { methodsIn, type Routing, routes, servedBy } from "../routers.ts";
import type { Found } from "../site.ts";
import { argument, type Framework, nameOf, type Source } from "../source.ts";

const PATTERN = /^(?:re_)?path$|^url$/;

/** What `include` is given: a module, a list, a router's `urls`, lists and sums of those, or a pair with an app's name. */
function routersIn(term: Term | undefined, source: Source, seen: string[] = []): Term[] {
  const name = nameOf(term);
  if (name?.endsWith(".urls") && source.bindings.has(name.slice(0, -5))) return [{ name: name.slice(0, -5) }];
  const items = itemsOf(term).map(({ value }) => value);
  const isPair = typeof items[1] === "string";
  if (isPair) return routersIn(items[0], source, seen);
  const bound = name && !seen.includes(name) ? (source.bindings.get(name) ?? []).map(({ value }) => value) : [];
  const parts = term && typeof term === "object" && "join" in term ? term.join : [...items, ...bound];
  // A pattern that is written in place gets its prefix from the calls around it.
  const inner = parts
    .filter((part) => typeof part !== "string" && !source.callIn(part))
    .flatMap((part) => routersIn(part, source, name ? [...seen, name] : seen));
  const isRouter = name ? !seen.includes(name) : typeof term === "string" || source.callIn(term);
  return term && isRouter ? [term, ...inner] : inner;
}

const routing: Routing = {
  mount(call, source) {
    const included = PATTERN.test(call.name) ? source.callIn(call.args[1]?.value) : undefined;
    if (included?.name !== "include") return undefined;
    return { prefix: call.args[0]?.value, router: routersIn(included.args[0]?.value, source) };
  },
};

/** REST framework's actions, each with its route and the bases that supply it. */
const ACTIONS = [
  ["list", "get", "", /ModelViewSet|ListModelMixin/],
  ["create", "post", "", /(?<!ReadOnly)ModelViewSet|CreateModelMixin/],
  ["retrieve", "get", "/{}", /ModelViewSet|RetrieveModelMixin/],
  ["update", "put", "/{}", /(?<!ReadOnly)ModelViewSet|UpdateModelMixin/],
  ["partial_update", "patch", "/{}", /(?<!ReadOnly)ModelViewSet|UpdateModelMixin/],
  ["destroy", "delete", "/{}", /(?<!ReadOnly)ModelViewSet|DestroyModelMixin/],
] as const;

function viewSetRoutes(call: Call, source: Source, path: Term, view: Term | undefined): Found[] {
  const routesAt = (methods: string[], tail: string, symbol?: Found["symbol"]): Found[] =>
    servedBy(symbol, routes(routing, source, call, methods, { join: [path, tail] }, view));
  const named = source.functionNamed(nameOf(view) ?? "");
  const own = source.project
    .at(named ? [named.path] : [])
    .flatMap((home) => (named ? [{ source: home, definition: named.definition }] : []));
  const classes = own.flatMap((type) => [type, ...basesOf(type)]);
  const members = classes.flatMap(({ source: home, definition: holder }) =>
    home.definitions
      .filter(({ name, shortName }) => name === `${holder.name}.${shortName}`)
      .map((definition) => ({ home, symbol: { path: home.path, definition } })),
  );
  const usual = ACTIONS.flatMap(([action, method, tail, bases]) => {
    const symbol = members.find((member) => member.symbol.definition.shortName === action)?.symbol;
    return symbol || classes.some(({ definition }) => bases.test(definition.signature))
      ? routesAt([method], tail, symbol)
      : [];
  });
  const extra = members.flatMap(({ home, symbol }) =>
    home
      .annotationsOf(symbol.definition)
      .filter(({ name }) => name === "action")
      .flatMap((action) => {
        const [methods, written] = [methodsIn(argument(action, /^methods$/), home), argument(action, /^url_path$/)];
        const item = nameOf(argument(action, /^detail$/)) === "True" ? "/{}" : "";
        return routesAt(
          methods.length > 0 ? methods : ["get"],
          `${item}/${typeof written === "string" ? written : symbol.definition.shortName}`,
          symbol,
        );
      }),
  );
  // A library's own view set may serve anything.
  return usual.length + extra.length > 0 ? [...usual, ...extra] : [...routesAt([], ""), ...routesAt([], "/{}")];
}

export const django: Framework = {
  languages: ["python"],
  words: ["urlpatterns"],
  read(call, source) {
    const [path, view] = call.args.map(({ value }) => value);
    if (call.name === "register" && /router/i.test(source.receiverText(call)))
      return viewSetRoutes(call, source, path ?? null, view);
    const made = source.callIn(view);
    if (!PATTERN.test(call.name) || view === undefined || made?.name === "include" || nameOf(view)?.endsWith(".urls"))
      return [];
    return routes(routing, source, call, [], path, made?.name === "as_view" ? made.receiver : view);
  },
};
