import { FolderSearch } from "lucide-preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Loaded } from "../api/use-load.ts";
import { printable } from "../format.ts";
import { Home } from "../home/home.tsx";
import { IndexPage } from "../indexing/index-page.tsx";
import { ChangesPage } from "../project/changes-page.tsx";
import { FolderPage } from "../project/folder-page.tsx";
import { NotesPage } from "../project/notes-page.tsx";
import { Sidebar } from "../project/sidebar.tsx";
import { type ProjectFiles, useProjectFiles } from "../project/use-project-files.ts";
import { Reader } from "../reader/reader.tsx";
import { hrefOf, type Lost, parseRoute, type Route } from "../route.ts";
import { SearchPage } from "../search/search-page.tsx";
import { ServicesPage } from "../services/services-page.tsx";
import { useExplorer } from "../session.ts";
import { Empty } from "../ui/states.tsx";
import { TopBar } from "./top-bar.tsx";

function useRoute(): Route | Lost {
  const { projects } = useExplorer();
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = (): void => setHash(location.hash);
    follow();
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return useMemo(() => parseRoute(hash, projects), [hash, projects]);
}

const TITLES: Record<string, string> = { index: "Index", services: "Services", changes: "Changes", notes: "Notes" };

function titleOf(route: Route | Lost): string {
  const project = "project" in route ? route.project?.label : undefined;
  const subject =
    ("path" in route && route.path) || ("query" in route && route.query) || ("folder" in route && route.folder);
  return printable([subject, TITLES[route.view], project, "project-lens"].filter(Boolean).join(" · "));
}

export function Shell() {
  const route = useRoute();
  // Showing a project's files indexes them, which would hide from the index page what had changed.
  const project = "project" in route && route.view !== "index" ? route.project : undefined;
  const files = useProjectFiles(project);
  const main = useRef<HTMLElement>(null);
  const [isDrawerOpen, setDrawerOpen] = useState(false);
  useEffect(() => {
    document.title = titleOf(route);
    if (route.view !== "folder") setDrawerOpen(false);
  }, [route]);
  useEffect(() => {
    if (!isDrawerOpen) return;
    const open = new AbortController();
    const close = (): void => setDrawerOpen(false);
    main.current?.addEventListener("pointerdown", close, { signal: open.signal });
    addEventListener("keydown", ({ key }: KeyboardEvent) => key === "Escape" && close(), { signal: open.signal });
    return () => open.abort();
  }, [isDrawerOpen]);

  return (
    <div class="shell" data-drawer={isDrawerOpen}>
      <TopBar
        route={route}
        onSkip={() => main.current?.focus()}
        drawer={project && { isOpen: isDrawerOpen, toggle: () => setDrawerOpen(!isDrawerOpen) }}
      />
      {project && <Sidebar key={project.key} project={project} files={files} route={route as Route} />}
      <main ref={main} tabIndex={-1}>
        <Page route={route} files={files} />
      </main>
    </div>
  );
}

function Page({ route, files }: { route: Route | Lost; files: Loaded<ProjectFiles | undefined> }) {
  switch (route.view) {
    case "home":
      return <Home />;
    case "index":
      return <IndexPage project={route.project} />;
    case "services":
      return <ServicesPage {...route} />;
    case "changes":
      return <ChangesPage {...route} />;
    case "notes":
      return <NotesPage {...route} />;
    case "search":
      return <SearchPage route={route} />;
    case "folder":
      return <FolderPage key={`${route.project.key}/${route.folder}`} {...route} files={files} />;
    case "file":
      // A link to a folder need not end in a slash.
      return files.data?.nodes.get(route.path)?.children ? (
        <FolderPage project={route.project} folder={route.path} files={files} />
      ) : (
        <Reader {...route} tokens={files.data?.nodes.get(route.path)?.tokens} />
      );
    case "lost":
      return <LostPage {...route} />;
  }
}

function LostPage({ place, candidates }: Lost) {
  const title = candidates.length > 0 ? "Several projects have this name" : "Project not found";
  return (
    <Empty icon={FolderSearch} title={title}>
      <code>{printable(place)}</code>
      {candidates.map(({ project, href }) => (
        <a key={href} class="link" href={href}>
          {printable(project.key)}
        </a>
      ))}
      <a class="link" href={hrefOf({ view: "home" })}>
        See every project
      </a>
    </Empty>
  );
}
