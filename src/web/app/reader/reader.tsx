import { Copy, File, Link, PanelRight, UserPen } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { splitLines } from "../../../base/text.ts";
import type { FileText, Meant, ProjectEntry } from "../../protocol.ts";
import { call, type Reply } from "../api/client.ts";
import { useLoad } from "../api/use-load.ts";
import { amount, baseName, compact, messageOf, printable } from "../format.ts";
import { languageOf } from "../languages.ts";
import { noteOpened } from "../project/recent.tsx";
import { fileHref, type LineRange, navigate, permalink } from "../route.ts";
import { useExplorer } from "../session.ts";
import { CopyButton, Dot, IconButton, Segments } from "../ui/controls.tsx";
import { Empty, Failure, Loading, Omissions } from "../ui/states.tsx";
import { useEntryState } from "../ui/use-entry-state.ts";
import { BlameGutter, useBlame } from "./blame.tsx";
import { ClipButtons } from "./clip-buttons.tsx";
import { excerptOf } from "./clipping.ts";
import { CodeView } from "./code-view.tsx";
import { type Commit, Patch } from "./history.tsx";
import { Inspector, type Panels, usePanels } from "./inspector.tsx";
import { MAX_MARKDOWN_LENGTH, MarkdownView } from "./markdown.tsx";
import { KindBadge, SymbolFinder } from "./outline.tsx";
import { type Question, questionAbout, questionAboutName } from "./references.tsx";
import { selectedText } from "./selection.ts";
import type { FileSymbol } from "./symbols.ts";
import { usePosition } from "./use-position.ts";

type View = "rendered" | "source";

interface Props {
  project: ProjectEntry;
  path: string;
  lines?: LineRange;
  heading?: string;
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
  if (error && !data) {
    shown.current = null;
    return <Failure error={error} retry={retry} />;
  }
  return (
    <>
      {error ? <Omissions of={{ partial: [messageOf(error)] }} retry={retry} /> : null}
      {shown.current}
      {!data && <Loading what={printable(baseName(path))} />}
    </>
  );
}

function OpenFile({
  project,
  path,
  lines: picked,
  heading,
  tokens,
  file,
  panels,
}: Props & { file: Reply<FileText>; panels: Panels }) {
  const { text, format } = file;
  const lines = useMemo(() => splitLines(text), [text]);
  const position = usePosition(project, path, picked);
  const canRender = format === "markdown" && text.length <= MAX_MARKDOWN_LENGTH;
  // A link to a line means that line of the source.
  const [view, setView] = useEntryState<View>("view", picked ? "source" : "rendered");
  // A jump makes a new entry, which is to come back in the view that it was made in.
  useEffect(() => setView(history.state?.view ?? (heading ? "rendered" : view)), [picked?.start, heading]);
  const { offers, projectCalled } = useExplorer();
  const [showsBlame, setShowsBlame] = useState(false);
  const blame = useBlame(project, path, showsBlame);
  const [commit, setCommit] = useState<Commit>();
  useEffect(() => noteOpened(project, path), []);

  const link = (): string => {
    const range = selectedText(lines) ?? picked;
    return permalink(fileHref(project, path, range?.start, range?.end));
  };
  const askAbout = async (symbol: string, line: number, isJump: boolean): Promise<void> => {
    const seenAt = { project: project.key, relative_path: path, line };
    const question = { ...questionAboutName(project, symbol, panels.question), seenAt };
    const meant = isJump
      ? await call<Meant>("explorer/meant", { ...seenAt, name: symbol }).catch(() => undefined)
      : undefined;
    const [only, other] = meant?.definitions ?? [];
    const home = only && !other && projectCalled(only.project);
    if (home) navigate(fileHref(home, only.file, only.line));
    else panels.ask(isJump ? { ...question, direction: "definition" } : question);
  };
  const body = () => {
    if (lines.length === 0) return <Empty icon={File} title="This file is empty" />;
    if (canRender && view === "rendered") return <MarkdownView {...{ text, project, path, position, heading }} />;
    const gutter = blame.data && <BlameGutter spans={blame.data.rows} onOpen={setCommit} />;
    return <CodeView lines={lines} format={format} position={position} onWord={askAbout} gutter={gutter} />;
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
          {offers("git") && (
            <IconButton icon={UserPen} label="Blame" expanded={showsBlame} onClick={() => setShowsBlame(!showsBlame)} />
          )}
          <IconButton icon={PanelRight} label="Side panel" expanded={panels.isOpen} onClick={panels.toggle} />
        </div>
        <Omissions of={file} />
        <Omissions of={blame.error ? { partial: [messageOf(blame.error)] } : blame.data} />
        {commit && <Patch project={project} path={path} commit={commit} onClose={() => setCommit(undefined)} />}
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
