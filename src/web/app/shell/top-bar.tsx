import { Database, PanelLeft, Search } from "lucide-preact";
import { folderOf, printable } from "../format.ts";
import { folderHref, hrefOf, type Lost, navigate, type Route } from "../route.ts";
import { useSearchHref } from "../search/modes.ts";
import { useExplorer } from "../session.ts";
import { IconButton } from "../ui/controls.tsx";
import { useShortcut } from "../ui/keys.ts";
import { ThemeButton } from "./theme.tsx";

interface Props {
  route: Route | Lost;
  onSkip(): void;
  /** In a narrow window, the file tree slides over the page. */
  drawer?: { isOpen: boolean; toggle(): void };
}

export function TopBar({ route, onSkip, drawer }: Props) {
  const { offers } = useExplorer();
  const project = "project" in route ? route.project : undefined;
  const searchHref = useSearchHref();
  const search = route.view === "search" ? hrefOf(route) : searchHref({ project });
  const searchLabel = `Search ${project ? printable(project.name) : "every project"}`;
  const openSearch = (): void => {
    navigate(search);
    document.getElementById("query")?.focus();
  };
  useShortcut("/", openSearch);
  useShortcut("Mod+K", openSearch);

  return (
    <header class="top-bar">
      <button type="button" class="button skip" onClick={onSkip}>
        Skip to content
      </button>
      {drawer && (
        <IconButton
          icon={PanelLeft}
          label="Files"
          class="narrow-only"
          expanded={drawer.isOpen}
          onClick={drawer.toggle}
        />
      )}
      <a class="brand" href={hrefOf({ view: "home" })} aria-label="project-lens: all projects">
        <img src="/icon.svg" alt="" width="22" height="22" />
        <span>project-lens</span>
      </a>
      <Breadcrumbs route={route} />
      <a class="search-launcher" href={search} aria-label={searchLabel}>
        <Search />
        <span>{searchLabel}</span>
        <kbd>/</kbd>
      </a>
      {offers("status") && (
        <a class="icon-button" href={hrefOf({ view: "index", project })} aria-label="Index" title="Index">
          <Database />
        </a>
      )}
      <ThemeButton />
    </header>
  );
}

function Breadcrumbs({ route }: { route: Route | Lost }) {
  if (!("project" in route && route.project)) return <span class="crumbs" />;
  const { project } = route;
  const folder = route.view === "file" ? folderOf(route.path) : "folder" in route ? route.folder : undefined;
  const segments = folder ? folder.split("/") : [];
  return (
    <nav class="crumbs" aria-label="Breadcrumbs">
      {[project.label, ...segments].map((name, depth) => {
        const href = folderHref(project, segments.slice(0, depth).join("/"));
        return (
          <a key={href} href={href}>
            {printable(name)}
          </a>
        );
      })}
    </nav>
  );
}
