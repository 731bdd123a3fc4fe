import { type Routing, routes } from "../routers.ts";
import { type Framework, nameOf } from "../source.ts";

const PATTERN = /^(?:re_)?path$|^url$/;

const routing: Routing = {
  mount(call, source) {
    const included = PATTERN.test(call.name) ? source.callIn(call.args[1]?.value) : undefined;
    if (included?.name !== "include") return undefined;
    const given = included.args[0]?.value;
    const router =
      nameOf(given)?.endsWith(".urls") && source.bindings.has(nameOf(given)?.slice(0, -5) ?? "")
        ? { name: nameOf(given)?.slice(0, -5) as string }
        : given;
    return { prefix: call.args[0]?.value, router };
  },
};

export const django: Framework = {
  languages: ["python"],
  words: ["urlpatterns"],
  read(call, source) {
    const [path, view] = call.args.map(({ value }) => value);
    if (call.name === "register" && /router/i.test(source.receiverText(call)))
      return [path, { join: [path ?? null, "/{}"] }].flatMap((each) => routes(routing, source, call, [], each, view));
    const made = source.callIn(view);
    if (!PATTERN.test(call.name) || view === undefined || made?.name === "include" || nameOf(view)?.endsWith(".urls"))
      return [];
    return routes(routing, source, call, [], path, made?.name === "as_view" ? made.receiver : view);
  },
};
