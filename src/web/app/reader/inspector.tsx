import { useState } from "preact/hooks";
import type { ProjectEntry } from "../../protocol.ts";
import { useExplorer } from "../session.ts";
import { WhenLoaded } from "../ui/states.tsx";
import { HistoryPanel } from "./history.tsx";
import { OutlinePanel } from "./outline.tsx";
import { type Question, ReferencesPanel } from "./references.tsx";
import type { FileSymbol } from "./symbols.ts";
import type { Position } from "./use-position.ts";

const TOOL_OF_TAB = { outline: "outline", references: "trace", history: "git" } as const;

type Tab = keyof typeof TOOL_OF_TAB;

export interface Panels {
  isOpen: boolean;
  toggle(): void;
  tab: Tab;
  show(tab: Tab): void;
  question: Question;
  ask(question: Question): void;
  /** Undefined when the symbol being read is nothing that can be traced. */
  askAboutSymbol: ((direction: Question["direction"]) => void) | undefined;
}

export function usePanels(project: ProjectEntry, path: string, symbol: FileSymbol | undefined): Panels {
  const { offers } = useExplorer();
  const [tab, setTab] = useState<Tab>("outline");
  const [isOpen, setOpen] = useState(() => matchMedia("(min-width: 1100px)").matches);
  const [question, setQuestion] = useState<Question>({ symbol: "", direction: "references" });
  const ask = (asked: Question): void => {
    if (!offers("trace")) return;
    setQuestion(asked);
    setTab("references");
    setOpen(true);
  };
  const askAboutSymbol: Panels["askAboutSymbol"] =
    symbol && symbol.kind !== "heading" && offers("trace")
      ? (direction) =>
          ask({ symbol: symbol.name, direction, at: { project: project.key, relative_path: path, line: symbol.line } })
      : undefined;
  const show = (next: Tab): void =>
    next === "references" && !question.symbol && askAboutSymbol ? askAboutSymbol(next) : setTab(next);
  return { isOpen, toggle: () => setOpen(!isOpen), tab, show, question, ask, askAboutSymbol };
}

interface Props {
  project: ProjectEntry;
  path: string;
  position: Position;
  panels: Panels;
}

export function Inspector({ project, path, position, panels }: Props) {
  const { tab, question, ask } = panels;
  return (
    <section class="inspector" aria-label="About this file">
      <Tabs {...panels} />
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

function Tabs({ tab, show }: Panels) {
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
