import { Copy, File, Link, PanelRight } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { splitLines } from "../../../base/text.ts";
import type { FileText, ProjectEntry } from "../../protocol.ts";
import { call, type Reply } from "../api/client.ts";
import { useLoad } from "../api/use-load.ts";
import { amount, baseName, compact, printable } from "../format.ts";
import { languageOf } from "../languages.ts";
import { noteOpened } from "../project/recent.tsx";
import { fileHref, type LineRange, permalink } from "../route.ts";
import { useExplorer } from "../session.ts";
import { CopyButton, Dot, IconButton, Segments } from "../ui/controls.tsx";
import { Empty, Failure, Loading, Omissions } from "../ui/states.tsx";
import { ClipButtons } from "./clip-buttons.tsx";
import { excerptOf } from "./clipping.ts";
import { CodeView } from "./code-view.tsx";
import { Inspector, type Panels, usePanels } from "./inspector.tsx";
import { MAX_MARKDOWN_LENGTH, MarkdownView } from "./markdown.tsx";
import { KindBadge, SymbolFinder } from "./outline.tsx";
import { type Question, questionAbout, questionAboutName } from "./references.tsx";
import type { FileSymbol } from "./symbols.ts";
import { usePosition } from "./use-position.ts";

type View = "rendered" | "source";

interface Props {
  project: ProjectEntry;
  path: string;
  lines?: LineRange;
  tokens: number | undefined;
}

export function Reader(props: Props) {
  const { project, path } = props;
  const panels = usePanels();
  const { data, error, retry } = useLoad([project.key, path], (signal) =>
    call<FileText>("explorer/file", { project: project.key, relative_path: path }, signal),
  );
  // The last file stays until the next arrives, which is mostly too soon for a blank page to be anything but a flicker.
  const shown = useRef<VNode>(null);
  if (data) shown.current = <OpenFile key={`${project.key}/${path}`} {...props} file={data} panels={panels} />;
  if (error) {
    shown.current = null;
    return <Failure error={error} retry={retry} />;
  }
  return (
    <>
      {shown.current}
      {!data && <Loading what={printable(baseName(path))} />}
    </>
  );
}

function OpenFile({
  project,
  path,
  lines: picked,
  tokens,
  file,
  panels,
}: Props & { file: Reply<FileText>; panels: Panels }) {
  const { text, format } = file;
  const lines = useMemo(() => splitLines(text), [text]);
  const position = usePosition(project, path, picked);
  const canRender = format === "markdown" && text.length <= MAX_MARKDOWN_LENGTH;
  // A link to a line means that line of the source.
  const [view, setView] = useState<View>(picked ? "source" : "rendered");
  useEffect(() => noteOpened(project, path), []);

  const link = (): string => permalink(fileHref(project, path, picked?.start, picked?.end));
  const askAbout = (symbol: string): void => panels.ask(questionAboutName(project, symbol, panels.question));
  const body = () => {
    if (lines.length === 0) return <Empty icon={File} title="This file is empty" />;
    if (canRender && view === "rendered") return <MarkdownView {...{ text, project, path, position }} />;
    return <CodeView lines={lines} format={format} position={position} onWord={askAbout} />;
  };
  return (
    <div class="reader">
      <div class="file">
        <div class="file-bar">
          <h1 title={printable(path)}>{printable(baseName(path))}</h1>
          {canRender && (
            <Segments<View> label="View" choices={["rendered", "source"]} value={view} onChange={setView} />
          )}
          <SymbolFinder position={position} />
          <CopyButton icon={Copy} what="path" text={() => `${project.path}/${path}`} />
          <CopyButton icon={Link} what="permalink" text={link} />
          {lines.length > 0 && <ClipButtons clip={() => ({ ...excerptOf(lines, position), project, path, format })} />}
          <IconButton icon={PanelRight} label="Side panel" expanded={panels.isOpen} onClick={panels.toggle} />
        </div>
        <Omissions of={file} />
        {body()}
        <div class="status-bar">
          {position.symbol && (
            <CurrentSymbol
              symbol={position.symbol}
              question={questionAbout(project, path, position.symbol)}
              onAsk={panels.ask}
            />
          )}
          <span class="spacer" />
          <span class="wide-only">
            <Dot colour={languageOf(format).colour} /> {languageOf(format).name}
          </span>
          <span class="wide-only">{amount(lines.length, "line")}</span>
          {tokens ? <span class="wide-only">{compact(tokens)} tokens</span> : null}
        </div>
      </div>
      {panels.isOpen && <Inspector {...{ project, path, position, panels }} />}
    </div>
  );
}

function CurrentSymbol({ symbol, question, onAsk }: { symbol: FileSymbol; question?: Question; onAsk: Panels["ask"] }) {
  const { offers } = useExplorer();
  return (
    <>
      <span class="current-symbol">
        <KindBadge kind={symbol.kind} />
        <span class="name">{printable(symbol.name)}</span>
      </span>
      {question &&
        offers("trace") &&
        (["references", "callers"] as const).map((direction) => (
          <button key={direction} type="button" class="link" onClick={() => onAsk({ ...question, direction })}>
            Find {direction}
          </button>
        ))}
    </>
  );
}
