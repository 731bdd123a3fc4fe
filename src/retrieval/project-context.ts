// A project's own `.project-context/config.yml`. A repository is untrusted, so the file can only narrow what is found:
// every other key, such as the address of a service, is ignored.
import * as z from "zod";
import type { Job } from "../base/job.ts";
import { ParsedFiles } from "../files/parsed-files.ts";
import { type PathTest, pathFilter } from "../files/path-filter.ts";
import { isProse } from "../syntax/file-role.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";

export const CONTEXT_FILE = ".project-context/config.yml";
const MAX_PATTERNS = 1000;

export interface ProjectContext {
  /** Undefined when the project keeps every file. */
  includes?: PathTest;
  /** Whether the project lists a file among its documents and not its code. */
  isDocument?: PathTest;
  mayEmbed: PathTest;
}

const pattern = z.string().min(1);
const patterns = z.union([pattern.transform((one) => [one]), z.array(pattern).max(MAX_PATTERNS)]).nullish();
const contextFile = z
  .object({
    sources: z.object({ code: patterns, documents: patterns, semanticExclude: patterns }).nullish(),
    exclude: patterns,
  })
  .nullish();

const NO_CONTEXT: ProjectContext = { mayEmbed: () => true };
/** What could not be read may have asked to keep files from an endpoint. */
const UNREADABLE_CONTEXT: ProjectContext = { mayEmbed: () => false };

export function contextOf(job: Job, workspace: Workspace, project: Project): ProjectContext {
  const { value, problem } = job.once(contextOf, project.path, () =>
    workspace.use(ParsedFiles).read(project, CONTEXT_FILE, parseContext, job.disk),
  );
  if (problem === undefined) return value ?? NO_CONTEXT;
  job.omit(`${project.label}: ${CONTEXT_FILE} is invalid (${problem}), so it narrows nothing and no file is embedded.`);
  return UNREADABLE_CONTEXT;
}

export function parseContext(text: string): ProjectContext {
  const yaml = Bun.YAML.parse(text);
  const parsed = contextFile.safeParse(yaml);
  if (!parsed.success) {
    const key = parsed.error.issues[0]?.path.slice(0, 2).join(".");
    throw new Error(!key || key === "sources" ? `${key || "the file"} must be a mapping` : `${key} must list paths`);
  }
  const { sources, exclude } = parsed.data ?? {};
  // Ignoring this one as an unknown key would send the files that it lists to an endpoint.
  if (sources?.semanticExclude === undefined && /semantic[-_ ]?exclude/i.test(JSON.stringify(yaml) ?? ""))
    throw new Error("semanticExclude must be spelled so, under sources");
  const [code, documents] = [sources?.code, sources?.documents].map((list) => list && anyPattern(list.map(anchored)));
  const isExcluded = anyPattern(exclude ?? []);
  const isKeptOut = anyPattern(sources?.semanticExclude ?? []);
  // A list that is not given leaves all files of its kind in.
  const isListed: PathTest = (path) => code?.(path) || documents?.(path) || !(isProse(path) ? documents : code);
  return {
    includes: code || documents || exclude?.length ? (path) => isListed(path) && !isExcluded(path) : undefined,
    isDocument: documents ? (path) => documents(path) && code?.(path) === false : undefined,
    mayEmbed: (path) => !isKeptOut(path),
  };
}

/** Among sources, `src` is the folder at the top, not any folder of that name. */
function anchored(source: string): string {
  if (/^\.?\/?$/.test(source)) return "**";
  return /^\.?\/|[*?[]/.test(source) ? source : `/${source}`;
}

/** Matches as the lines of a `.gitignore` would, a folder standing for all that is in it. */
export function anyPattern(globs: readonly string[]): PathTest {
  const misses = globs.map((glob) => pathFilter(`!${glob.replace(/\\(?=[\w.*])/g, "/")}`) as PathTest);
  return (path) => misses.some((missed) => !missed(path));
}
