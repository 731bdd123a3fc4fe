import { useState } from "preact/hooks";
import type { ProjectEntry } from "../../protocol.ts";
import { useExplorer } from "../session.ts";
import { WhenLoaded } from "../ui/states.tsx";
import { HistoryPanel } from "./history.tsx";
import { OutlinePanel } from "./outline.tsx";
import { type Question, questionAbout, ReferencesPanel } from "./references.tsx";
import type { Position } from "./use-position.ts";

const TOOL_OF_TAB = { outline: "outline", references: "trace", history: "git" } as const;

type Tab = keyof typeof TOOL_OF_TAB;

/** It outlives one file, so that a list of references stays while each is visited. */
export interface Panels {
  isOpen: boolean;
  toggle(): void;
  tab: Tab;
  show(tab: Tab): void;
  question: Question | undefined;
  ask(question: Question): void;
}

export function usePanels(): Panels {
  const { offers } = useExplorer();
  const [tab, show] = useState<Tab>("outline");
  const [isOpen, setOpen] = useState(() => matchMedia("(min-width: 1100px)").matches);
  const [question, setQuestion] = useState<Question>();
  const ask = (asked: Question): void => {
    if (!offers("trace")) return;
    setQuestion(asked);
    show("references");
    setOpen(true);
  };
  return { isOpen, toggle: () => setOpen(!isOpen), tab, show, question, ask };
}

interface Props {
  project: ProjectEntry;
  path: string;
  position: Position;
  panels: Panels;
}

export function Inspector({ project, path, position, panels }: Props) {
  const { tab, question, ask } = panels;
  const show = (next: Tab): void => {
    const first = next === "references" && !question && questionAbout(project, path, position.symbol);
    if (first) ask(first);
    else panels.show(next);
  };
  return (
    <section class="inspector" aria-label="About this file">
      <Tabs tab={tab} show={show} />
      <div class="panel" role="tabpanel" aria-labelledby={`tab-${tab}`}>
        {tab === "outline" && (
          <WhenLoaded loaded={position.outline} what="symbols">
            {(outline) => <OutlinePanel outline={outline} position={position} />}
          </WhenLoaded>
        )}
        {tab === "references" && <ReferencesPanel project={project} question={question} onAsk={ask} />}
        {tab === "history" && <HistoryPanel project={project} path={path} />}
      </div>
    </section>
  );
}

function Tabs({ tab, show }: Pick<Panels, "tab" | "show">) {
  const { offers } = useExplorer();
  const tabs = (Object.keys(TOOL_OF_TAB) as Tab[]).filter((name) => name === "outline" || offers(TOOL_OF_TAB[name]));
  const onKeyDown = ({ key }: KeyboardEvent): void => {
    const step = key === "ArrowRight" ? 1 : key === "ArrowLeft" ? -1 : 0;
    if (step === 0) return;
    const next = tabs.at((tabs.indexOf(tab) + step) % tabs.length) as Tab;
    show(next);
    document.getElementById(`tab-${next}`)?.focus();
  };
  return (
    <div class="tabs" role="tablist" onKeyDown={onKeyDown}>
      {tabs.map((name) => (
        <button
          key={name}
          id={`tab-${name}`}
          type="button"
          role="tab"
          aria-selected={name === tab}
          tabIndex={name === tab ? 0 : -1}
          onClick={() => show(name)}
        >
          {name}
        </button>
      ))}
    </div>
  );
}
