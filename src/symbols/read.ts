// What `read_file` reads: a file, some of its lines, or definitions wherever they are.

import { LensError, NotFoundError } from "../base/errors.ts";
import type { Job } from "../base/job.ts";
import { readLines } from "../base/line-window.ts";
import { firstFew, quoted } from "../base/text.ts";
import { estimateTokens } from "../base/tokens.ts";
import { secretsNotice } from "../files/narrowing.ts";
import { readText } from "../files/read-text.ts";
import { isCodeFile } from "../syntax/file-role.ts";
import { placeOf } from "../workspace/holder.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface ReadRequest {
  project?: string;
  relative_path?: string;
  offset?: number;
  limit?: number;
  revision?: string;
  symbol?: string;
  symbols?: string[];
  line_numbers: boolean;
  max_tokens: number;
}

interface Place {
  project?: Project;
  path?: string;
  revision?: string;
}

/** As compilers, editors and GitHub write them: `a.go:40`, `a.go:40:7`, `a.go:40-50` and `a.go#L40-L50`. */
const WITH_LINES = /^(.+?)(?::|#L)(\d+)(?:-L?(\d+)|:\d+)?:?$/s;
/** A symbol that comes after the budget is used up still shows this much. */
const LEAST_TOKENS = 60;
const CHOICES_NAMED = 8;
/** Reading a few namesakes costs less than asking which is meant. */
const NAMESAKES_READ = 3;

export async function read(job: Job, workspace: Workspace, request: ReadRequest): Promise<string> {
  const { symbol, symbols, relative_path: given } = request;
  const names = [...(symbol === undefined ? [] : [symbol]), ...(symbols ?? [])];
  if (given === undefined && names.length === 0)
    throw new LensError('The parameter `"relative_path"` is required, unless `symbol` or `symbols` is given.');
  const project = request.project === undefined ? undefined : await workspace.registry.resolve(job, request.project);
  const [, file, first, last] =
    (!(project && given && workspace.gate.find(project, given)) && WITH_LINES.exec(given ?? "")) || [];
  const path = file ?? given;
  const { revision } = request;
  const place: Place = {
    revision,
    ...(project || path === undefined ? { project, path } : await placeOf(job, workspace, path)),
  };
  if (first && (Number(first) < 1 || Number(last ?? first) < Number(first)))
    throw new LensError(
      `Invalid lines in ${quoted(given ?? "")}: they count from 1, and the last is not before the first.`,
    );
  const offset = request.offset ?? (first ? Number(first) : undefined);
  const limit = request.limit ?? (last ? Math.max(1, Number(last) - (offset ?? 1) + 1) : undefined);
  const window = { offset, limit, maxTokens: request.max_tokens, isNumbered: request.line_numbers };
  if (names.length === 0)
    return readLines(await readText(job, workspace, place.project as Project, place.path as string, revision), window);
  if (symbol !== undefined && names.length === 1) return readSymbol(job, workspace, place, symbol, window, !place.path);
  const readOne = async (name: string, own: typeof window): Promise<string> => {
    if (!isPath(workspace, project, name)) {
      const places =
        place.path === undefined ? await filesDefining(job, workspace, project, name, NAMESAKES_READ) : [place];
      const share = { ...own, maxTokens: Math.max(LEAST_TOKENS, Math.floor(own.maxTokens / places.length)) };
      const texts: string[] = [];
      for (const each of places) texts.push(await readSymbol(job, workspace, { ...each, revision }, name, share, true));
      return texts.join("\n");
    }
    const one = { project: request.project, relative_path: name, revision, line_numbers: own.isNumbered };
    return `# ${name}\n${await read(job, workspace, { ...one, max_tokens: own.maxTokens })}`;
  };
  if (names.length === 1) return readOne(names[0] as string, window);

  const parts: string[] = [];
  const problems: string[] = [];
  for (const [at, name] of names.entries()) {
    const left = request.max_tokens - estimateTokens(parts.join("\n"));
    const maxTokens = Math.max(LEAST_TOKENS, left - LEAST_TOKENS * (names.length - at - 1));
    try {
      const part = await readOne(name, { ...window, offset: undefined, limit: undefined, maxTokens });
      // Two names may mean one definition.
      const [heading = "", ...text] = part.split("\n");
      const isRepeated = text.length > 1 && parts.some((earlier) => earlier.includes(`\n${text.join("\n")}`));
      parts.push(isRepeated ? `${heading}, as above` : part);
    } catch (error) {
      job.throwIfCancelled();
      if (!(error instanceof LensError)) throw error;
      problems.push(error.message);
    }
  }
  if (parts.length === 0) throw new NotFoundError([...new Set(problems)].join(" "));
  return [...parts, ...problems.map((problem) => `[${problem}]`)].join("\n");
}

/** Whether one of `symbols` is a file, or some of its lines. A name such as `config.json` may be a definition too. */
function isPath({ gate }: Workspace, project: Project | undefined, name: string): boolean {
  const file = WITH_LINES.exec(name)?.[1];
  if (file !== undefined) return /^\S*[./]\S*$/.test(file) || (project !== undefined && gate.holdsFile(project, file));
  return project !== undefined && name.includes("/") && gate.holdsFile(project, name);
}

async function readSymbol(
  job: Job,
  workspace: Workspace,
  place: Place,
  name: string,
  window: Parameters<typeof readLines>[1],
  hasHeading: boolean,
): Promise<string> {
  const { linesOfSymbol, parseFile } = await import("./in-file.ts");
  const { project, path } = place.path === undefined ? await fileDefining(job, workspace, place.project, name) : place;
  const file = await parseFile(job, workspace, project as Project, path as string, place.revision);
  const { start, end } = linesOfSymbol(project as Project, file, name);
  const offset = Math.max(start, window.offset ?? start);
  if (offset > end) throw new LensError(`Invalid "offset" ${offset}: the symbol is at lines ${start}-${end}.`);
  const text = readLines(file.text, { ...window, offset, limit: Math.min(window.limit ?? Infinity, end - offset + 1) });
  return hasHeading ? `# ${project?.label} ${file.path}:${start}-${end} ${name}\n${text}` : text;
}

/** Source is taken before tests and examples, and a full name before a member of that name. */
export async function fileDefining(
  job: Job,
  workspace: Workspace,
  project: Project | undefined,
  name: string,
): Promise<Place> {
  return (await filesDefining(job, workspace, project, name, 1))[0] as Place;
}

/** More than `most` files are an error. */
async function filesDefining(
  job: Job,
  workspace: Workspace,
  project: Project | undefined,
  name: string,
  most: number,
): Promise<Place[]> {
  if (name.trim() === "" || /[\0\r\n]/.test(name)) throw new LensError(`The symbol ${quoted(name)} is no name.`);
  const [{ findSymbols }, { compareKeys, KIND_ORDER, roleOrder }] = await Promise.all([
    import("./find.ts"),
    import("../index/importance.ts"),
  ]);
  const projects = project ? [project] : await workspace.registry.all(job);
  const found = await findSymbols(job, workspace, { projects, name });
  const described = (symbols: typeof found): string =>
    firstFew(
      symbols.map(
        (one) => `${one.definition.name} (${project ? "" : `${one.project.label} `}${one.path}:${one.definition.line})`,
      ),
      CHOICES_NAMED,
    );
  if (found[0]?.match !== "exact" && found[0]?.match !== "case") {
    const advice = found.length > 0 ? `Closest matches: ${described(found)}.` : "`search` finds mentions.";
    const secrets = await secretsNotice(
      job,
      workspace,
      projects.map((each) => ({ project: each })),
      isCodeFile,
    );
    throw new NotFoundError(
      `Symbol not found: ${quoted(name)} is not defined in ${project?.label ?? "any project"}. ${advice} ${secrets ?? ""}`.trim(),
    );
  }
  const keyOf = ({ path, definition }: (typeof found)[number]): number[] => [
    roleOrder(path),
    Number(definition.name !== name),
    KIND_ORDER[definition.kind],
  ];
  const [best] = found.toSorted((a, b) => compareKeys(keyOf(a), keyOf(b))) as [(typeof found)[number]];
  const rivals = found.filter((other) => compareKeys(keyOf(other), keyOf(best)) === 0);
  const places = new Map(rivals.map(({ project, path }) => [`${project.path}/${path}`, { project, path }]));
  if (places.size > most)
    throw new LensError(`The symbol ${quoted(name)} is ambiguous; give its full name or path: ${described(rivals)}.`);
  return [...places.values()];
}
