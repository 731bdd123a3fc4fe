import { GitCommitHorizontal, X } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import type { ProjectEntry } from "../../protocol.ts";
import { call, type List, PAGE_ROWS, recordsOf } from "../api/client.ts";
import { useLoad } from "../api/use-load.ts";
import { ago, printable } from "../format.ts";
import { IconButton } from "../ui/controls.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Diff, type DiffText, PATCH_TOKENS } from "../ui/diff.tsx";
import { Empty, Omissions, WhenLoaded } from "../ui/states.tsx";

const FIRST_COMMITS = 30;

export interface Commit {
  sha: string;
  date: string;
  author: string;
  subject: string;
}

interface Props {
  project: ProjectEntry;
  path: string;
}

export function HistoryPanel({ project, path }: Props) {
  const [limit, setLimit] = useState(FIRST_COMMITS);
  const [opened, setOpened] = useState<Commit>();
  const log = useLoad([project.key, path, limit], (signal) =>
    call<List>("git", { project: project.key, action: "log", relative_path: path, follow: true, limit }, signal),
  );
  // The list stays while a longer one loads, and so keeps its place.
  const shown = useRef(log.data);
  shown.current = log.data ?? (limit === FIRST_COMMITS ? undefined : shown.current);
  return (
    <WhenLoaded loaded={{ ...log, data: shown.current }} what="history">
      {(list) => (
        <div class="panel-scroll">
          <Omissions of={list} />
          {list.rows.length === 0 && <Empty icon={GitCommitHorizontal} title="No commit has this file" />}
          <ol class="choices">
            {recordsOf<Commit>(list).map((commit) => (
              <li key={commit.sha}>
                <button type="button" onClick={() => setOpened(commit)}>
                  <span>{printable(commit.subject)}</span>
                  <Byline commit={commit} />
                </button>
              </li>
            ))}
          </ol>
          {list.truncated && (
            <p class="panel-summary">
              The latest {list.rows.length} commits
              {limit < PAGE_ROWS && (
                <button type="button" class="link" onClick={() => setLimit(PAGE_ROWS)}>
                  Show older
                </button>
              )}
            </p>
          )}
          {opened && <Patch project={project} path={path} commit={opened} onClose={() => setOpened(undefined)} />}
        </div>
      )}
    </WhenLoaded>
  );
}

function Byline({ commit: { sha, author, date } }: { commit: Commit }) {
  return (
    <small class="muted">
      <code>{sha.slice(0, 7)}</code> · {printable(author)} · <time title={date}>{ago(date)}</time>
    </small>
  );
}

/** A commit's message and files, and what it did to this one; all of it when it added the file or knew it by another name. */
async function changeTo({ project, path }: Props, sha: string, signal: AbortSignal) {
  const git = (args: object) =>
    call<DiffText>("git", { project: project.key, max_tokens: PATCH_TOKENS, ...args }, signal);
  const whole = await git({ action: "show", revision: sha });
  const own = await git({ action: "diff", revision: `${sha}^..${sha}`, relative_path: path }).catch(() => undefined);
  const [head = ""] = whole.text.split(/^(?=diff --git )/m, 1);
  const start = own?.text.search(/^diff --git /m) ?? -1;
  return own && start >= 0 && !/^new file /m.test(own.text) ? { ...own, text: head + own.text.slice(start) } : whole;
}

export function Patch({ project, path, commit, onClose }: Props & { commit: Commit; onClose(): void }) {
  const patch = useLoad([project.key, path, commit.sha], (signal) => changeTo({ project, path }, commit.sha, signal));
  return (
    <Dialog label="Commit" class="patch" onClose={onClose}>
      <header>
        <div>
          <h2>{printable(commit.subject)}</h2>
          <Byline commit={commit} />
        </div>
        <IconButton icon={X} label="Close" onClick={onClose} />
      </header>
      <WhenLoaded loaded={patch} what="the change">
        {(reply) => <Diff reply={reply} />}
      </WhenLoaded>
    </Dialog>
  );
}
