import { X } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import type { ProjectEntry } from "../../protocol.ts";
import { baseName, folderOf, printable } from "../format.ts";
import { fileHref, parseRoute } from "../route.ts";
import { useExplorer } from "../session.ts";
import { recall, remember } from "../storage.ts";
import { IconButton } from "../ui/controls.tsx";

const MAX_RECENT = 8;
const CHANGED = "recent-files";

function recentHrefs(): string[] {
  return recall("recent")?.split(" ") ?? [];
}

function keep(hrefs: string[]): void {
  remember("recent", hrefs.join(" ") || null);
  dispatchEvent(new Event(CHANGED));
}

export function noteOpened(project: ProjectEntry, path: string): void {
  keep([...new Set([fileHref(project, path), ...recentHrefs()])].slice(0, MAX_RECENT));
}

interface RecentFile {
  project: ProjectEntry;
  path: string;
}

/** What tells a file from the others of its name: its project, else its folder. */
function hintFor({ project, path }: RecentFile, all: readonly RecentFile[]): string {
  const namesakes = all.filter((other) => baseName(other.path) === baseName(path));
  if (namesakes.length === 1) return "";
  const isAloneInProject = namesakes.filter((other) => other.project === project).length === 1;
  return isAloneInProject ? project.label : folderOf(path);
}

export function RecentFiles() {
  const { projects } = useExplorer();
  const [hrefs, setHrefs] = useState(recentHrefs);
  useEffect(() => {
    const follow = (): void => setHrefs(recentHrefs());
    follow();
    addEventListener(CHANGED, follow);
    return () => removeEventListener(CHANGED, follow);
  }, []);
  const files = hrefs.map((href) => parseRoute(href, projects)).filter((route) => route.view === "file");
  if (files.length === 0) return null;
  return (
    <nav class="recent" aria-label="Recent files">
      <span class="caption">Recent</span>
      <IconButton icon={X} label="Clear recent files" onClick={() => keep([])} />
      <div class="chips">
        {files.map(({ project, path }) => {
          const href = fileHref(project, path);
          const hint = hintFor({ project, path }, files);
          return (
            <a key={href} class="chip" href={href} title={printable(`${project.label}/${path}`)}>
              {printable(baseName(path))}
              {hint && <span class="muted"> {printable(hint)}</span>}
            </a>
          );
        })}
      </div>
    </nav>
  );
}
