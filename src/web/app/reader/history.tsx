import { GitCommitHorizontal, X } from "lucide-preact";
import { useState } from "preact/hooks";
import type { ProjectEntry } from "../../protocol.ts";
import { call, type List, PAGE_ROWS, recordsOf } from "../api/client.ts";
import { useLoad } from "../api/use-load.ts";
import { ago, printable } from "../format.ts";
import { LineText } from "../highlight/line-text.tsx";
import { IconButton } from "../ui/controls.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Empty, Omissions, WhenLoaded } from "../ui/states.tsx";

const FIRST_COMMITS = 30;
const PATCH_TOKENS = 40_000;

interface Commit {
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
    call<List>("git", { project: project.key, action: "log", relative_path: path, limit }, signal),
  );
  return (
    <WhenLoaded loaded={log} what="history">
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

/** What a commit did to the file; all of the commit when it has no parent, or knew the file by another name. */
async function changeTo({ project, path }: Props, sha: string, signal: AbortSignal) {
  const git = (args: object) =>
    call<{ text: string; truncated: boolean }>(
      "git",
      { project: project.key, max_tokens: PATCH_TOKENS, ...args },
      signal,
    );
  const whole = () => git({ action: "show", revision: sha });
  const own = git({ action: "diff", revision: `${sha}^..${sha}`, relative_path: path });
  return own.then((patch) => (patch.text ? patch : whole()), whole);
}

function Patch({ project, path, commit, onClose }: Props & { commit: Commit; onClose(): void }) {
  const patch = useLoad([project.key, path, commit.sha], (signal) => changeTo({ project, path }, commit.sha, signal));
  const scrollable = { tabIndex: 0 };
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
        {(reply) => (
          <section class="diff" aria-label="Change" {...scrollable}>
            <Omissions of={reply} />
            {reply.text.split(/\r?\n/).map((line, at) => (
              <div key={at} data-sign={/^(\+\+\+|---) /.test(line) ? "d" : line[0]}>
                <LineText text={line} />
              </div>
            ))}
            {reply.truncated && <span class="cut">The rest is too long to show</span>}
          </section>
        )}
      </WhenLoaded>
    </Dialog>
  );
}
