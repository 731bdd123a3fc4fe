import { Waypoints } from "lucide-preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { ProjectEntry } from "../../protocol.ts";
import { useLoad } from "../api/use-load.ts";
import { amount } from "../format.ts";
import { Candidates } from "../search/candidates.tsx";
import { HitList } from "../search/hit-list.tsx";
import { type Definition, type Found, findDefinitions, traceSymbol } from "../search/requests.ts";
import { Segments } from "../ui/controls.tsx";
import { Empty, Omissions, WhenLoaded } from "../ui/states.tsx";

const DIRECTIONS = ["references", "callers", "definition"] as const;

export interface Question {
  symbol: string;
  direction: (typeof DIRECTIONS)[number];
  /** Picks one definition of the name. */
  at?: Definition;
}

interface Props {
  project: ProjectEntry;
  question: Question;
  onAsk(question: Question): void;
}

export function ReferencesPanel({ project, question, onAsk }: Props) {
  const { symbol, direction } = question;
  const [typed, setTyped] = useState(symbol);
  useLayoutEffect(() => setTyped(symbol), [symbol]);
  const submit = (event: Event): void => {
    event.preventDefault();
    if (typed.trim() !== symbol) onAsk({ symbol: typed.trim(), direction });
  };
  return (
    <>
      <form class="panel-form" onSubmit={submit}>
        <input
          aria-label="Symbol"
          placeholder="A symbol's name"
          spellcheck={false}
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
        <Segments
          label="Relation"
          choices={DIRECTIONS}
          value={direction}
          onChange={(chosen) => onAsk({ ...question, direction: chosen })}
        />
      </form>
      {symbol ? (
        <Answer key={symbol} project={project} question={question} onAsk={onAsk} />
      ) : (
        <Empty icon={Waypoints} title="Pick a symbol">
          Double-click a name in the source, or type one above.
        </Empty>
      )}
    </>
  );
}

function Answer({ project, question, onAsk }: Props) {
  const { symbol, direction, at } = question;
  const [guesses, setGuesses] = useState(false);
  const loaded = useLoad([project.key, question, guesses], (signal): Promise<Found> => {
    if (direction === "definition") return findDefinitions(symbol, signal);
    return traceSymbol({ symbol, direction, guesses }, at ? [at] : [{ project: project.key }, {}], signal);
  });
  return (
    <WhenLoaded loaded={loaded} what={direction}>
      {(found) =>
        found.candidates ? (
          <div class="panel-scroll">
            <Candidates candidates={found.candidates} onPick={(picked) => onAsk({ ...question, at: picked })} />
          </div>
        ) : (
          <div class="panel-scroll">
            <Omissions of={found} retry={loaded.retry} />
            <p class="panel-summary" role="status">
              {found.hits.length < found.matched ? `${found.hits.length} of ` : ""}
              {amount(found.matched, "result")}
              {!guesses && Boolean(found.unresolved) && (
                <button type="button" class="link" onClick={() => setGuesses(true)}>
                  Show {found.unresolved} more by name alone
                </button>
              )}
            </p>
            <HitList found={found} within={project} isCompact />
          </div>
        )
      }
    </WhenLoaded>
  );
}
