import type { Found } from "../site.ts";
import type { Framework } from "../source.ts";
import { METHOD, routeName } from "../urls.ts";

const API_FILE = /(?:^|\/)(?:pages(\/api\/.*?)(?:\/index)?|app(\/.*)?\/route|routes(\/.*)?\/\+server)\.[jt]sx?$/;

/** Next.js and SvelteKit, where a file's path is its route. */
export const next: Framework = {
  languages: ["ecmascript"],
  words: [],
  paths: API_FILE,
  read: () => [],
  readFile({ path, definitions }) {
    const [whole, page, app, kit] = API_FILE.exec(path) ?? [];
    if (!whole) return [];
    const top = definitions.filter(({ parent }) => parent < 0);
    const functions = top.filter(({ kind }) => kind === "function");
    const handlers = page
      ? [functions.find(({ name, exported }) => exported || /handler/i.test(name)) ?? functions.at(-1)]
      : top.filter(({ name }) => METHOD.test(name));
    const route = (page ?? app ?? kit ?? "").replace(/\/\([^/]*\)/g, "");
    return handlers.map((definition): Found => {
      const line = definition?.line ?? 1;
      return {
        kind: "http",
        role: "server",
        name: routeName(page ? "any" : (definition?.name ?? ""), route),
        path,
        line,
        end: line,
        symbol: definition && { path, definition },
      };
    });
  },
};
