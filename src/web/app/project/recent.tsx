import { X } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import type { ProjectEntry } from "../../protocol.ts";
import { baseName, printable } from "../format.ts";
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
          return (
            <a key={href} class="chip" href={href} title={printable(`${project.label}/${path}`)}>
              {printable(baseName(path))}
            </a>
          );
        })}
      </div>
    </nav>
  );
}
