import { FolderOpen } from "lucide-preact";
import type { ProjectEntry } from "../../protocol.ts";
import type { Loaded } from "../api/use-load.ts";
import { amount, compact, grouped, printable } from "../format.ts";
import { folderHref, type Route } from "../route.ts";
import { Empty, WhenLoaded } from "../ui/states.tsx";
import { FileFinder } from "./file-finder.tsx";
import { FileTree } from "./file-tree.tsx";
import { LanguageBar } from "./language-bar.tsx";
import { RecentFiles } from "./recent.tsx";
import type { ProjectFiles } from "./use-project-files.ts";

interface Props {
  project: ProjectEntry;
  files: Loaded<ProjectFiles | undefined>;
  route: Route;
}

export function Sidebar({ project, files, route }: Props) {
  const current = ("path" in route ? route.path : "folder" in route && route.folder) || "";
  return (
    <aside class="sidebar" aria-label="Project">
      <WhenLoaded loaded={files} what="files">
        {({ top, pending }) => (
          <>
            <div class="sidebar-head">
              <div class="sidebar-title">
                <a class="name" href={folderHref(project)}>
                  {printable(project.name)}
                </a>
                <FileFinder project={project} top={top} />
              </div>
              <p class="muted">
                {amount(top.fileCount, "file")} ·{" "}
                {pending > 0 ? `indexing, ${grouped(pending)} to go` : `${compact(top.tokens)} tokens`}
              </p>
              <LanguageBar folder={top} most={5} />
            </div>
            {top.fileCount > 0 ? (
              <FileTree project={project} top={top} current={current} />
            ) : (
              <Empty icon={FolderOpen} title="No files" />
            )}
          </>
        )}
      </WhenLoaded>
      <RecentFiles />
    </aside>
  );
}
