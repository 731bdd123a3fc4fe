import { Waypoints } from "lucide-preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { ProjectEntry } from "../../protocol.ts";
import { useLoad } from "../api/use-load.ts";
import { amount } from "../format.ts";
import { Candidates } from "../search/candidates.tsx";
import { HitList } from "../search/hit-list.tsx";
import { type Definition, type Found, findDefinitions, findMeant, traceSymbol } from "../search/requests.ts";
import { Segments } from "../ui/controls.tsx";
import { Empty, Omissions, WhenLoaded } from "../ui/states.tsx";
import type { FileSymbol } from "./symbols.ts";

const DIRECTIONS = ["references", "callers", "definition"] as const;

export interface Question {
  symbol: string;
  direction: (typeof DIRECTIONS)[number];
  /** Where to look for its definition, best first. */
  places: Definition[];
  /** Where the name was seen, which decides what it means. */
  seenAt?: Definition & { line: number };
}

export function questionAbout(
  project: ProjectEntry,
  path: string,
  symbol: FileSymbol | undefined,
): Question | undefined {
  if (!symbol || symbol.kind === "heading") return undefined;
  const places = [{ project: project.key, relative_path: path }];
  return { symbol: symbol.name, direction: "references", places };
}

/** For a bare name, which most likely means something in the project that it was seen in. */
export function questionAboutName(project: ProjectEntry, symbol: string, before: Question | undefined): Question {
  return { symbol, direction: before?.direction ?? "references", places: [{ project: project.key }, {}] };
}

async function answer(
  { symbol, direction, places, seenAt }: Question,
  guesses: boolean,
  signal: AbortSignal,
): Promise<Found> {
  const meant = seenAt && (await findMeant(symbol, seenAt, signal));
  const [first] = meant?.definitions ?? [];
  if (meant && (meant.isOutside || (first && direction === "definition"))) return meant;
  if (direction === "definition") return findDefinitions(symbol, signal);
  return traceSymbol(
    { symbol: first?.name ?? symbol, direction, guesses },
    first ? [{ project: first.project, relative_path: first.file }] : places,
    signal,
  );
}

interface Props {
  project: ProjectEntry;
  question: Question | undefined;
  onAsk(question: Question): void;
}

export function ReferencesPanel({ project, question = questionAboutName(project, "", undefined), onAsk }: Props) {
  const { symbol, direction } = question;
  const [typed, setTyped] = useState(symbol);
  useLayoutEffect(() => setTyped(symbol), [symbol]);
  const submit = (event: Event): void => {
    event.preventDefault();
    if (typed.trim() !== symbol) onAsk(questionAboutName(project, typed.trim(), question));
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

function Answer({ project, question, onAsk }: Props & { question: Question }) {
  const [guesses, setGuesses] = useState(false);
  const loaded = useLoad([question, guesses], (signal) => answer(question, guesses, signal));
  return (
    <WhenLoaded loaded={loaded} what={question.direction}>
      {(found) =>
        found.candidates ? (
          <div class="panel-scroll">
            <Candidates
              found={found}
              onPick={(symbol, picked) => onAsk({ ...question, symbol, places: [picked], seenAt: undefined })}
            />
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
