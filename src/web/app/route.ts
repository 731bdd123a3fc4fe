// Every view has an address after the `#`: `project/path:line-end?parameters`. A folder's path ends in `/`.
import type { ProjectEntry } from "../protocol.ts";

export type SearchMode = "ranked" | "regex" | "references";

export interface LineRange {
  start: number;
  end: number;
}

/** The workspace when empty; else a group, a project, or a folder of a project. */
export interface Scope {
  group?: string;
  project?: ProjectEntry;
  folder?: string;
}

export interface SearchRoute extends Scope {
  view: "search";
  query: string;
  mode: SearchMode;
  switches?: Switch[];
  /** For references: the project and file of the definition that was picked. */
  definition?: { project: string; relative_path: string };
}

/** The parameters of a regex search that can be turned on. */
export const SWITCHES = ["fixed_strings", "hidden", "ignored"] as const;
export type Switch = (typeof SWITCHES)[number];

export type Route =
  | { view: "home" }
  | { view: "index"; project?: ProjectEntry }
  | { view: "folder"; project: ProjectEntry; folder: string }
  | { view: "file"; project: ProjectEntry; path: string; lines?: LineRange; heading?: string }
  | { view: "services"; from?: string; to?: string; endpoint?: string }
  | { view: "changes"; project: ProjectEntry; range?: string }
  | { view: "notes"; project: ProjectEntry; kind?: string; name?: string }
  | SearchRoute;

/** An address that names no project, or several. */
export interface Lost {
  view: "lost";
  place: string;
  candidates: { project: ProjectEntry; href: string }[];
}

export const SEARCH_MODES: readonly SearchMode[] = ["ranked", "regex", "references"];

function encodePath(path: string): string {
  // Parentheses would end a Markdown link.
  return encodeURIComponent(path).replaceAll("%2F", "/").replaceAll("(", "%28").replaceAll(")", "%29");
}

export function decodePath(encoded: string): string {
  try {
    return decodeURIComponent(encoded);
  } catch {
    return encoded; // Typed by hand, with a bare `%`.
  }
}

function placeOf(project: ProjectEntry | undefined, folder?: string): string {
  return project ? encodePath(folder ? `${project.label}/${folder}/` : project.label) : "";
}

function queryOf(parameters: Record<string, string | undefined>): string {
  const given = Object.entries(parameters).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return given.length > 0 ? `?${new URLSearchParams(given)}` : "";
}

export function hrefOf(route: Route): string {
  switch (route.view) {
    case "home":
      return "#";
    case "index":
      return `#${placeOf(route.project)}?view=index`;
    case "folder":
      return `#${placeOf(route.project, route.folder)}`;
    case "file":
      return `#${encodePath(`${route.project.label}/${route.path}`)}${route.lines ? `:${rangeText(route.lines)}` : ""}${queryOf({ heading: route.heading })}`;
    case "services":
      return `#${queryOf({ view: "services", from: route.from, to: route.to, endpoint: route.endpoint })}`;
    case "changes":
      return `#${placeOf(route.project)}${queryOf({ view: "changes", range: route.range })}`;
    case "notes":
      return `#${placeOf(route.project)}${queryOf({ view: "notes", kind: route.kind, name: route.name })}`;
    case "search": {
      const { query, mode, group, project, folder, switches = [], definition } = route;
      const on = switches.join() || undefined;
      return `#${placeOf(project, folder)}${queryOf({ q: query, mode, group, on, in: definition?.project, file: definition?.relative_path })}`;
    }
  }
}

export function rangeText({ start, end }: LineRange): string {
  return start === end ? `${start}` : `${start}-${end}`;
}

export function fileHref(project: ProjectEntry, path: string, start?: number, end = start): string {
  return hrefOf({ view: "file", project, path, lines: start && end ? { start, end } : undefined });
}

export function folderHref(project: ProjectEntry, folder = ""): string {
  return hrefOf({ view: "folder", project, folder });
}

/** An address to keep. It never holds the token. */
export function permalink(href: string): string {
  return `${location.origin}/${href}`;
}

export function navigate(href: string, { replace = false } = {}): void {
  if (replace) location.replace(href);
  else location.assign(href);
}

export function parseRoute(hash: string, projects: readonly ProjectEntry[]): Route | Lost {
  const [, encoded = "", start, end = start, query = ""] =
    /^#?([^?]*?)(?::(\d+)(?:-(\d+))?)?(?:\?(.*))?$/s.exec(hash) ?? [];
  const place = decodePath(encoded);
  const owners = place === "" ? [] : ownersOf(place, projects);
  if (place !== "" && owners.length !== 1) {
    const tail = hash.slice(1 + encoded.length);
    const candidates = owners.map(({ project, rest }) => ({
      project,
      href: `#${encodePath(`${project.key}/${rest}`)}${tail}`,
    }));
    return { view: "lost", place, candidates };
  }
  const { project, rest = "" } = owners[0] ?? {};
  const parameters = new URLSearchParams(query);
  const folder = rest.replace(/\/$/, "");
  const given = (name: string): string | undefined => parameters.get(name) ?? undefined;
  const view = given("view");
  if (view === "index") return { view, project };
  if (view === "services") return { view, from: given("from"), to: given("to"), endpoint: given("endpoint") };
  if (view === "changes" && project) return { view, project, range: given("range") };
  if (view === "notes" && project) return { view, project, kind: given("kind"), name: given("name") };
  if (parameters.has("q")) {
    const mode = SEARCH_MODES.find((known) => known === parameters.get("mode")) ?? "ranked";
    const scope = project ? { project, folder } : { group: parameters.get("group") ?? undefined };
    const [home, relative_path] = [given("in"), given("file")];
    const definition = home && relative_path ? { project: home, relative_path } : undefined;
    const switches = SWITCHES.filter((name) => given("on")?.split(",").includes(name));
    return { view: "search", query: given("q") ?? "", mode, ...scope, switches, definition };
  }
  if (!project) return { view: "home" };
  if (rest === "" || rest.endsWith("/")) return { view: "folder", project, folder };
  const [first = 1, last = 1] = [start, end].map((line) => Math.max(1, Number(line))).sort((a, b) => a - b);
  return {
    view: "file",
    project,
    path: rest,
    lines: start ? { start: first, end: last } : undefined,
    heading: given("heading"),
  };
}

/** Keys hold slashes, so the longest key that starts a place owns it; failing that, the projects of that name. */
function ownersOf(place: string, projects: readonly ProjectEntry[]): { project: ProjectEntry; rest: string }[] {
  const startingWith = (field: "key" | "name") =>
    projects
      .filter((project) => `${place}/`.startsWith(`${project[field]}/`))
      .map((project) => ({ project, rest: place.slice(project[field].length + 1) }));
  const byKey = startingWith("key").sort((a, b) => a.rest.length - b.rest.length);
  return byKey.length > 0 ? byKey.slice(0, 1) : startingWith("name");
}
