import { FolderSearch, ListFilter, Network, Search, Waypoints } from "lucide-preact";
import { useRef } from "preact/hooks";
import type { ProjectEntry } from "../../protocol.ts";
import { ago, amount, printable } from "../format.ts";
import { RecentFiles } from "../project/recent.tsx";
import { folderHref, hrefOf, navigate } from "../route.ts";
import { useSearchHref } from "../search/modes.ts";
import { useExplorer } from "../session.ts";
import { SectionTitle } from "../ui/controls.tsx";
import { Empty, Failure, Omissions } from "../ui/states.tsx";
import { useEntryState } from "../ui/use-entry-state.ts";
import { useScrollMemory } from "../ui/use-scroll-memory.ts";
import { Dependencies } from "./dependencies.tsx";
import { BranchState, type Facts, Stack, useFacts } from "./project-facts.tsx";

function matches(filter: string, project: ProjectEntry, facts: Facts | undefined): boolean {
  const words = [project.key, facts?.branch, ...(facts?.stack ?? [])];
  const text = words.filter(Boolean).join(" ").toLowerCase();
  return filter
    .toLowerCase()
    .split(/\s+/)
    .every((word) => (word === "dirty" ? facts?.is_clean === false : text.includes(word)));
}

export function Home() {
  const explorer = useExplorer();
  const { projects } = explorer;
  const page = useRef<HTMLDivElement>(null);
  useScrollMemory(page);
  const [filter, setFilter] = useEntryState("filter", "");
  const { data, error, retry } = useFacts(projects);
  const shown = projects.filter((project) => matches(filter, project, data?.byKey.get(project.key)));
  const dirty = [...(data?.byKey.values() ?? [])].filter(({ is_clean }) => is_clean === false).length;
  const openFirst = (event: Event): void => {
    event.preventDefault();
    if (shown[0]) navigate(folderHref(shown[0]));
  };
  return (
    <div ref={page} class="page">
      <div class="page-head">
        <h1>Workspace</h1>
        <span class="muted" role="status">
          {filter && `${shown.length} of `}
          {amount(projects.length, "project")}
          {dirty > 0 && ` · ${dirty} with uncommitted changes`}
        </span>
        <span class="spacer" />
        {projects.length > 1 && (
          <button type="button" class="button" onClick={() => page.current?.lastElementChild?.scrollIntoView()}>
            <Waypoints /> Dependencies
          </button>
        )}
        {explorer.offers("endpoints") && (
          <a class="button" href={hrefOf({ view: "services" })}>
            <Network /> Services
          </a>
        )}
        <form class="filter" onSubmit={openFirst}>
          <ListFilter />
          <input
            type="search"
            aria-label="Filter projects"
            placeholder="Filter by name, stack, branch or “dirty”"
            value={filter}
            onInput={(event) => setFilter(event.currentTarget.value)}
          />
        </form>
      </div>
      <Omissions of={{ partial: [...new Set([...(explorer.partial ?? []), ...(data?.partial ?? [])])] }} />
      {error ? <Failure error={error} retry={retry} /> : null}
      {filter === "" && <RecentFiles />}
      {shown.length === 0 && <Empty icon={FolderSearch} title="No project matches" />}
      {[...Map.groupBy(shown, ({ group }) => group)].map(([group, members]) => (
        <Group key={group} group={group} members={members} facts={data?.byKey} />
      ))}
      {projects.length > 1 && <Dependencies shown={shown} />}
    </div>
  );
}

function Group({ group, members, facts }: { group: string; members: ProjectEntry[]; facts?: Map<string, Facts> }) {
  const searchHref = useSearchHref();
  const name = printable(group);
  return (
    <section>
      <SectionTitle title={name}>
        <span class="muted">{members.length}</span>
        <a class="icon-button" href={searchHref({ group })} aria-label={`Search in ${name}`} title="Search this group">
          <Search />
        </a>
      </SectionTitle>
      <ul class="projects">
        {members.map((project) => (
          <li key={project.key}>
            <ProjectCard project={project} facts={facts?.get(project.key)} />
          </li>
        ))}
      </ul>
    </section>
  );
}

function ProjectCard({ project, facts }: { project: ProjectEntry; facts: Facts | undefined }) {
  const [, date, subject] = facts?.last_commit ?? [];
  const noCommit = facts?.vcs_type === "git" ? "No commit" : (facts?.vcs_type ?? "Not under version control");
  return (
    <a class="card project" href={folderHref(project)} aria-busy={!facts}>
      <span class="project-line">
        <strong class="name">{printable(project.name)}</strong>
        {facts && <Stack stack={facts.stack} />}
      </span>
      {facts && (
        <>
          <span class="name muted">{printable(subject ?? noCommit)}</span>
          <span class="project-line">
            <BranchState {...facts} />
            {date && <time title={date}>{ago(date)}</time>}
          </span>
        </>
      )}
    </a>
  );
}
