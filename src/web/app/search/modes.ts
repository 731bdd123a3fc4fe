import { hrefOf, type Scope, SEARCH_MODES, type SearchMode } from "../route.ts";
import { useExplorer } from "../session.ts";

export const MODES: Record<SearchMode, { tool: string; placeholder: string; about: string }> = {
  ranked: {
    tool: "query",
    placeholder: "Ask in plain words, or name a symbol",
    about: "The best snippets that fit a token budget: just what an agent gets from the same question.",
  },
  regex: {
    tool: "search",
    placeholder: "A regular expression",
    about: "Every line that matches a ripgrep regular expression. Start it with (?i) to ignore case.",
  },
  references: {
    tool: "trace",
    placeholder: "A symbol's name, such as route or Flask.route",
    about: "Where a symbol is used, bound by scopes, imports and types.",
  },
};

export function useOfferedModes(): SearchMode[] {
  const { offers } = useExplorer();
  return SEARCH_MODES.filter((mode) => offers(MODES[mode].tool));
}

/** The address of an empty search of a scope. */
export function useSearchHref(): (scope: Scope) => string {
  const [mode = "regex"] = useOfferedModes();
  return (scope) => hrefOf({ view: "search", query: "", mode, ...scope });
}
