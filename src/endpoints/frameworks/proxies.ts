import { type Item, itemsOf } from "../../syntax/sketch/form.ts";
import type { Forward } from "../../syntax/sketch/gateways.ts";
import { argument, type Framework, type Source } from "../source.ts";
import { textsOf } from "../texts.ts";
import { readUrl } from "../urls.ts";

/** Gateways have no sites. Their files are read for `forwardsOf`. */
export const proxies: Framework = {
  languages: ["ecmascript"],
  words: ["createProxyMiddleware", "proxyTable"],
  paths: /(?:^|\/)(?:ocelot[\w.]*\.json|(?:vite|vue|webpack)\.config\.\w+|nginx[\w.-]*)$/,
  read: () => [],
};

function forward(prefix: string, options: Item[], source: Source, line: number): Forward[] {
  const option = (name: string): Item["value"] | undefined => options.find(({ label }) => label === name)?.value;
  const [target = ""] = textsOf(option("target"), { source, line });
  const [rule] = itemsOf(option("pathRewrite"));
  const start = prefix.replace(/^\^/, "");
  // A function that rewrites the path nearly always drops the prefix.
  const to = rule
    ? start.replace(rule.label?.replace(/^\^/, "") ?? "", String(rule.value))
    : option("rewrite")
      ? ""
      : start;
  return start.startsWith("/") ? [[start, readUrl(`${target}/`)?.via ?? target, `/${to}`]] : [];
}

/** The entries of every `proxy` table among some options, as Vite's and webpack's dev servers take them. */
function tablesIn(items: Item[]): Item[] {
  return items.flatMap(({ label, value }) =>
    label === "proxy" || label === "proxyTable" ? itemsOf(value) : tablesIn(itemsOf(value)),
  );
}

/** What a gateway's config file, a dev server or http-proxy-middleware forwards. */
export function forwardsOf(source: Source): Forward[] {
  if (source.language === "text")
    return source.calls
      .filter(({ name }) => name === "proxy")
      .map(({ args }) => args.map(({ value }) => String(value)) as Forward);
  const mounted = source.calls
    .filter(({ name }) => name === "createProxyMiddleware")
    .flatMap((call) => {
      const prefix = argument(
        call.args.length > 1 ? call : (source.sketch.calls[call.within ?? -1] ?? call),
        undefined,
        0,
      );
      return typeof prefix === "string" ? forward(prefix, itemsOf(call.args.at(-1)?.value), source, call.line) : [];
    });
  const options =
    proxies.paths?.test(source.path) || source.mentions("proxyTable")
      ? [...source.sketch.bindings, ...source.calls.flatMap(({ args }) => args)]
      : [];
  const configured = tablesIn(options).flatMap(({ label = "", value }) =>
    forward(label, itemsOf(value).length > 0 ? itemsOf(value) : [{ label: "target", value }], source, 1),
  );
  return [...mounted, ...configured];
}
