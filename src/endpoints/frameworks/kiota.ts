import { type Framework, nameOf } from "../source.ts";
import { routeName } from "../urls.ts";

const VERB = /^(get|post|put|patch|delete)(?:Async)?$/i;

/** Kiota's generated clients, where a chain such as `client.carts().byId(id).items().post()` spells the path. */
export const kiota: Framework = {
  languages: ["jvm", "csharp", "typescript", "python", "go", "php"],
  words: ["client", "Client"],
  read(call, source) {
    const verb = VERB.exec(call.name)?.[1];
    if (!verb || source.isGenerated) return [];
    const { project } = source;
    const builders = project.once(kiota, () => project.modules.index.filesMentioning("BaseRequestBuilder"));
    if (builders.length === 0 || source.mentions("BaseRequestBuilder")) return [];
    const chain = source.chainOf(call).toReversed();
    const steps = [...(nameOf((chain[0] ?? call).receiver)?.split(".") ?? []), ...chain.map(({ name }) => name)];
    const start = steps.findIndex((step) => /client$/i.test(step));
    const segments = steps.slice(start + 1).map((step) => (/^(?:[bB]y[A-Z_]|\[\])/.test(step) ? "{}" : step));
    const builder = `${segments[0]}RequestBuilder`.toLowerCase();
    if (start < 0 || !builders.some(({ path }) => path.toLowerCase().replaceAll("_", "").includes(builder))) return [];
    const path = segments.map((segment) => segment.replace(/^./, (first) => first.toLowerCase())).join("/");
    return [source.site(call, { kind: "http", role: "client", name: routeName(verb, path), via: steps[start] })];
  },
};
