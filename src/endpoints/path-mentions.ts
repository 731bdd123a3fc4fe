// Where a route's path stands as text, for a route that no request was matched to.
import type { Job } from "../base/job.ts";
import { clip, firstFew } from "../base/text.ts";
import { literalPattern } from "../files/ripgrep/pattern.ts";
import { searchText } from "../search/text-search.ts";
import { definitionAround, definitionsIn } from "../symbols/enclosing.ts";
import { isCodeFile, roleOf } from "../syntax/file-role.ts";
import { isTemplate } from "../syntax/sketch/templates.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Endpoint } from "./site.ts";
import { segmentsOf } from "./urls.ts";

const MAX_LINES = 20;
const LINES_NAMED = 3;
const LINE_LENGTH = 100;
/** How a value starts inside a string: `${id}`, `{id}`, `#{id}`, `%s` or `:id`. */
const VALUE = "[$#{%:][^/\\s]*";
const ENDS = "/?[\"'`?]";

/**
 * Its last two words and the parameters after the first. The last word may be filled in, as in `/share/${type}`, and one
 * as particular as `next_number` may be handed to a helper on its own.
 */
function patternOf({ name }: Endpoint, isFilledIn: boolean): string[] {
  const segments = segmentsOf(name);
  const start = [...segments.keys()].filter((at) => segments[at] !== "{}").at(-2);
  if (start === undefined) return [];
  const parts = segments.slice(start).map((segment) => (segment === "{}" ? VALUE : literalPattern(segment)));
  const last = parts.pop();
  if (isFilledIn) return parts.length === 1 && start === 0 ? [`["'\`/]${parts[0]}/${VALUE}${ENDS}`] : [];
  const alone = /[a-z][-_][a-z]/i.test(segments.at(-1) ?? "") ? [`["'\`]${last}${ENDS}`] : [];
  return [`["'\`/]${parts.join("/")}/${last}${ENDS}`, ...alone];
}

async function placesOf(
  job: Job,
  workspace: Workspace,
  endpoints: readonly Endpoint[],
  isFilledIn: boolean,
): Promise<string[]> {
  const uncalled = endpoints.filter(({ kind, clients }) => kind === "http" && clients.length === 0);
  const query = [...new Set(uncalled.flatMap((endpoint) => patternOf(endpoint, isFilledIn)))].join("|");
  if (query === "" || job.isHalfSpent) return [];
  const sets = (await workspace.registry.all(job)).map((project) => ({ project }));
  const sites = endpoints.flatMap(({ servers, clients }) => [...servers, ...clients.map(({ site }) => site)]);
  const listed = new Set(sites.map(({ project, path }) => `${project.path}/${path}`));
  const { files } = await searchText(job, workspace, {
    query,
    sets,
    filter: (path, project) =>
      (isCodeFile(path) || isTemplate(path)) && roleOf(path) === "source" && !listed.has(`${project.path}/${path}`),
    limit: MAX_LINES,
    isChecked: true,
    reportsBinary: false,
  });
  const definitionsOf = await definitionsIn(job, workspace, sets, files.slice(0, LINES_NAMED));
  return files.flatMap((file) =>
    file.lines.map(([line, text]) => {
      const around = definitionAround(definitionsOf(file), line)?.name;
      return `${file.project.label} ${file.path}:${line}${around ? ` ${around}` : ""} (${clip(text.trim(), LINE_LENGTH)})`;
    }),
  );
}

export async function reportPathMentions(
  job: Job,
  workspace: Workspace,
  endpoints: readonly Endpoint[],
): Promise<void> {
  // A word that is filled in fits many routes, and would crowd out the lines that have this one.
  const written = await placesOf(job, workspace, endpoints, false);
  const places = written.length > 0 ? written : await placesOf(job, workspace, endpoints, true);
  if (places.length > 0) job.omit(`No request was matched, but the path stands at ${firstFew(places, LINES_NAMED)}.`);
}
