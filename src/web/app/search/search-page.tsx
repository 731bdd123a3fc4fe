import { Search, SearchX } from "lucide-preact";
import { useRef } from "preact/hooks";
import { useLoad } from "../api/use-load.ts";
import { printable } from "../format.ts";
import { hrefOf, navigate, type SearchMode, type SearchRoute } from "../route.ts";
import { type Explorer, useExplorer } from "../session.ts";
import { Empty, Omissions, WhenLoaded } from "../ui/states.tsx";
import { useEntryState } from "../ui/use-entry-state.ts";
import { useScrollMemory } from "../ui/use-scroll-memory.ts";
import { Budget } from "./budget.tsx";
import { Candidates } from "./candidates.tsx";
import { HitList } from "./hit-list.tsx";
import { MODES } from "./modes.ts";
import { type Ceilings, type Found, type Hit, searchRanked, searchRegex, traceSymbol } from "./requests.ts";
import { SearchForm } from "./search-form.tsx";

/** What an agent gets when it asks for no more. */
const FIRST_CEILINGS: Record<SearchMode, Ceilings> = {
  ranked: { limit: 8, max_tokens: 1800 },
  regex: { limit: 50 },
  references: { limit: 50 },
};

/** What the person has changed about one search. It is kept in the history entry, so Back finds it as it was left. */
interface Refinement {
  ceilings: Ceilings;
  guesses?: boolean;
}

export function SearchPage({ route }: { route: SearchRoute }) {
  return (
    <div class="search-page">
      <h1 class="unseen">Search</h1>
      <SearchForm route={route} />
      {route.query.trim() === "" ? (
        <Empty icon={Search} title={`Search by ${route.mode === "ranked" ? "relevance" : route.mode}`}>
          {MODES[route.mode].about}
        </Empty>
      ) : (
        <Results key={hrefOf(route)} route={route} />
      )}
    </div>
  );
}

/** `trace` spans the workspace and takes no scope, so the scope and the limit are applied to its rows. */
async function searchReferences(route: SearchRoute, refinement: Refinement, explorer: Explorer, signal: AbortSignal) {
  const { query: symbol, project, group, folder, definition } = route;
  const { guesses, ceilings } = refinement;
  const inProject = project
    ? [...(folder ? [{ project: project.key, relative_path: folder }] : []), { project: project.key }]
    : [];
  const found = await traceSymbol(
    { symbol, direction: "references", guesses: true },
    definition ? [definition] : [...inProject, {}],
    signal,
  );
  const isInScope = (hit: Hit): boolean => {
    const owner = explorer.projectCalled(hit.project);
    if (project) return owner?.key === project.key && (!folder || hit.file.startsWith(`${folder}/`));
    return !group || `${owner?.group}/`.startsWith(`${group}/`);
  };
  const { sure = [], guessed = [] } = Object.groupBy(found.hits.filter(isInScope), ({ doubt }) =>
    doubt === "name" ? "guessed" : "sure",
  );
  const shown = guesses ? [sure, guessed] : [sure];
  return {
    ...found,
    hits: shown.flatMap((hits) => hits.slice(0, ceilings.limit)),
    matched: shown.flat().length,
    unresolved: guessed.length,
    limitedBy: shown.some((hits) => hits.length > ceilings.limit) ? ("limit" as const) : undefined,
  };
}

function Results({ route }: { route: SearchRoute }) {
  const explorer = useExplorer();
  const box = useRef<HTMLDivElement>(null);
  const [refinement, setRefinement] = useEntryState<Refinement>("refinement", { ceilings: FIRST_CEILINGS[route.mode] });
  const refine = (change: Partial<Refinement>): void => setRefinement({ ...refinement, ...change });
  const loaded = useLoad([refinement], (signal): Promise<Found> => {
    if (route.mode === "references") return searchReferences(route, refinement, explorer, signal);
    const { limit, max_tokens } = refinement.ceilings;
    // `query` fills a budget that it is given, and spends less of its default.
    const ceilings = max_tokens === FIRST_CEILINGS.ranked.max_tokens ? { limit } : refinement.ceilings;
    return (route.mode === "ranked" ? searchRanked : searchRegex)(route.query, route, ceilings, signal);
  });
  useScrollMemory(box, loaded.data !== undefined);

  const answer = (found: Found) => (
    <>
      {route.definition && (
        <p class="panel-summary">
          Defined in {printable(`${route.definition.project}/${route.definition.relative_path}`)}
          <a class="link" href={hrefOf({ ...route, query: route.query.replace(/.*\./, ""), definition: undefined })}>
            Pick another
          </a>
        </p>
      )}
      <Budget found={found} ceilings={refinement.ceilings} onRaise={(ceilings) => refine({ ceilings })} />
      <Omissions of={found} retry={loaded.retry} />
      {found.hits.length === 0 && (
        <Empty icon={SearchX} title={found.matched > 0 ? "Nothing fits the budget" : "No matches"} />
      )}
      <HitList found={found} within={route.project} />
      {!refinement.guesses && Boolean(found.unresolved) && (
        <button type="button" class="button" onClick={() => refine({ guesses: true })}>
          Show {found.unresolved} more by name alone
        </button>
      )}
    </>
  );
  return (
    <div ref={box} class="page results">
      <WhenLoaded loaded={loaded} what="results">
        {(found) =>
          found.candidates ? (
            <Candidates
              found={found}
              onPick={(query, definition) => navigate(hrefOf({ ...route, query, definition }))}
            />
          ) : (
            answer(found)
          )
        }
      </WhenLoaded>
    </div>
  );
}
