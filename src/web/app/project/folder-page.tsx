import { Copy, FileDiff, FolderOpen, NotebookText, Search } from "lucide-preact";
import type { FileText, ProjectEntry } from "../../protocol.ts";
import { call } from "../api/client.ts";
import { type Loaded, useLoad } from "../api/use-load.ts";
import { amount, compact, grouped, printable } from "../format.ts";
import { BranchState, Stack } from "../home/project-facts.tsx";
import { Markdown } from "../reader/markdown.tsx";
import { fileHref, hrefOf } from "../route.ts";
import { useSearchHref } from "../search/modes.ts";
import { useExplorer } from "../session.ts";
import { CopyButton, SectionTitle } from "../ui/controls.tsx";
import { Empty, Omissions, WhenLoaded } from "../ui/states.tsx";
import { LanguageBar } from "./language-bar.tsx";
import type { TreeNode } from "./tree.ts";
import { Treemap } from "./treemap.tsx";
import type { ProjectFiles } from "./use-project-files.ts";

interface Props {
  project: ProjectEntry;
  folder: string;
  files: Loaded<ProjectFiles | undefined>;
}

export function FolderPage({ project, folder, files }: Props) {
  const searchHref = useSearchHref();
  const { offers } = useExplorer();
  return (
    <div class="page wide">
      <div class="page-head">
        <h1>{printable(folder || project.name)}</h1>
        {folder === "" && <ProjectState project={project} />}
        <span class="spacer" />
        <CopyButton icon={Copy} what="path" text={() => (folder ? `${project.path}/${folder}` : project.path)} />
        {folder === "" && offers("git") && (
          <a class="button" href={hrefOf({ view: "changes", project })}>
            <FileDiff /> Changes
          </a>
        )}
        {folder === "" && offers("notes") && (
          <a class="button" href={hrefOf({ view: "notes", project })}>
            <NotebookText /> Notes
          </a>
        )}
        <a class="button" href={searchHref({ project, folder })}>
          <Search /> Search here
        </a>
      </div>
      <WhenLoaded loaded={files} what="files">
        {(all) => <Contents project={project} folder={all.nodes.get(folder)} files={all} />}
      </WhenLoaded>
    </div>
  );
}

interface ProjectInfo {
  vcs: { branch: string | null; is_clean: boolean | null } | null;
  detected_stack: string[];
}

function ProjectState({ project }: { project: ProjectEntry }) {
  const { data } = useLoad([project.key], (signal) => call<ProjectInfo>("project_info", { name: project.key }, signal));
  if (!data) return null;
  return (
    <>
      {data.vcs && <BranchState {...data.vcs} />}
      <Stack stack={data.detected_stack} />
    </>
  );
}

function Contents({ project, folder, files }: { project: ProjectEntry; folder?: TreeNode; files: ProjectFiles }) {
  const { pending, top } = files;
  const readme = folder?.children?.find(({ name, children }) => !children && /^readme\.(md|markdown)$/i.test(name));
  if (!folder?.children?.length) {
    return (
      <Empty icon={FolderOpen} title="No files here">
        Hidden, ignored and secret files are not listed.
        <Omissions of={files} />
      </Empty>
    );
  }
  return (
    <>
      {pending === 0 && <Omissions of={files} />}
      <section class="map">
        <SectionTitle title="Where the tokens are">
          <span class="muted">
            {compact(folder.tokens)} tokens in {amount(folder.fileCount, "file")}
          </span>
          {pending > 0 && (
            <label class="weighing">
              Indexing, {grouped(pending)} to go
              <progress max={top.fileCount} value={top.fileCount - pending} />
            </label>
          )}
        </SectionTitle>
        {folder.tokens > 0 ? (
          <Treemap project={project} folder={folder} />
        ) : (
          <div class="treemap state">{pending > 0 ? "Weighing the files…" : "These files hold no text."}</div>
        )}
        <LanguageBar folder={folder} most={8} />
      </section>
      {readme && <Readme project={project} path={readme.path} />}
    </>
  );
}

function Readme({ project, path }: { project: ProjectEntry; path: string }) {
  const file = useLoad([project.key, path], (signal) =>
    call<FileText>("explorer/file", { project: project.key, relative_path: path }, signal),
  );
  return (
    <section class="card readme" aria-label="Read me">
      <a class="card-head" href={fileHref(project, path)}>
        {printable(path)}
      </a>
      <WhenLoaded loaded={file} what="the README">
        {({ text }) => <Markdown text={text} project={project} path={path} />}
      </WhenLoaded>
    </section>
  );
}
