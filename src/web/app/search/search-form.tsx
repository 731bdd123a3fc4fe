import { Search } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ProjectEntry } from "../../protocol.ts";
import { printable } from "../format.ts";
import { hrefOf, navigate, type Scope, type SearchRoute, SWITCHES } from "../route.ts";
import { useExplorer } from "../session.ts";
import { Segments } from "../ui/controls.tsx";
import { MODES, useOfferedModes } from "./modes.ts";

const SWITCH_LABELS = { fixed_strings: "Literal", hidden: "Dot-files", ignored: "Ignored" };

export function SearchForm({ route }: { route: SearchRoute }) {
  const input = useRef<HTMLInputElement>(null);
  const modes = useOfferedModes();
  const [typed, setTyped] = useState(route.query);
  useLayoutEffect(() => {
    setTyped(route.query);
    if (route.query === "") input.current?.focus();
  }, [route.query]);
  const [folder, setFolder] = useState(route.folder);
  useLayoutEffect(() => setFolder(route.folder), [route.folder, route.project]);
  const go = (change: Partial<SearchRoute>): void =>
    navigate(
      hrefOf({
        ...route,
        query: typed,
        folder: folder?.replace(/^\/+|\/+$/g, ""),
        definition: typed === route.query ? route.definition : undefined,
        ...change,
      }),
    );
  const submit = (event: Event): void => {
    event.preventDefault();
    go({});
  };
  return (
    <search>
      <form class="search-form" onSubmit={submit}>
        <div class="search-box">
          <Search />
          <input
            ref={input}
            id="query"
            type="search"
            aria-label="Query"
            placeholder={MODES[route.mode].placeholder}
            autocomplete="off"
            spellcheck={false}
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
          <button type="submit" class="button primary">
            Search
          </button>
        </div>
        <Segments label="Mode" choices={modes} value={route.mode} onChange={(mode) => go({ mode })} />
        <ScopePicker scope={route} onChange={({ group, project }) => go({ group, project, folder: undefined })} />
        {route.mode === "regex" &&
          SWITCHES.map((name) => (
            <label key={name} class="inline-field">
              <input
                type="checkbox"
                checked={route.switches?.includes(name)}
                onChange={() =>
                  go({
                    switches: SWITCHES.filter((each) => (each === name) !== (route.switches?.includes(each) ?? false)),
                  })
                }
              />
              {SWITCH_LABELS[name]}
            </label>
          ))}
        {route.project && (
          <label class="inline-field">
            Folder
            <input
              placeholder="any"
              spellcheck={false}
              value={folder}
              onInput={(event) => setFolder(event.currentTarget.value)}
            />
          </label>
        )}
      </form>
    </search>
  );
}

/** The projects' own groups, and those above them. */
function groupLineages(projects: readonly ProjectEntry[]): string[] {
  const lineages = projects.flatMap(({ group }) =>
    group.split("/").map((_, depth, segments) => segments.slice(0, depth + 1).join("/")),
  );
  return [...new Set(lineages)].sort();
}

function ScopePicker({ scope, onChange }: { scope: Scope; onChange(scope: Scope): void }) {
  const { projects } = useExplorer();
  const current = scope.project ? `project ${scope.project.key}` : scope.group ? `group ${scope.group}` : "";
  const choose = (value: string): void => {
    const [kind, name] = [value.split(" ", 1)[0], value.slice(value.indexOf(" ") + 1)];
    onChange(kind === "group" ? { group: name } : { project: projects.find(({ key }) => value && key === name) });
  };
  const options = (kind: string, names: string[]) =>
    names.map((name) => (
      <option key={name} value={`${kind} ${name}`}>
        {printable(name)}
      </option>
    ));
  return (
    <label class="inline-field">
      In
      <select aria-label="Scope" value={current} onChange={(event) => choose(event.currentTarget.value)}>
        <option value="">Every project</option>
        <optgroup label="Groups">{options("group", groupLineages(projects))}</optgroup>
        <optgroup label="Projects">
          {options(
            "project",
            projects.map(({ key }) => key),
          )}
        </optgroup>
      </select>
    </label>
  );
}
