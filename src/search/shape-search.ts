import { forEachConcurrent } from "../base/concurrent.ts";
import { LensError, reasonOf } from "../base/errors.ts";
import { readRegularFile } from "../base/files.ts";
import type { Job } from "../base/job.ts";
import { unpackJson } from "../base/packed-json.ts";
import { didYouMean } from "../base/similarity.ts";
import { counted, isBinary, quoted } from "../base/text.ts";
import type { ProjectFile } from "../files/ripgrep/batch.ts";
import type { Spot } from "../files/ripgrep/locate.ts";
import { literalPattern } from "../files/ripgrep/pattern.ts";
import { scanFiles } from "../files/scan.ts";
import { filesThatMayMatch } from "../index/grams/narrow.ts";
import { Indexer } from "../index/indexer.ts";
import { LANGUAGES, languageOf } from "../languages/index.ts";
import { finderOf, type Phrases, wordsIn } from "../syntax/phrases.ts";
import type { ShapeHits } from "../syntax/shapes.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Match } from "./matches.ts";
import { bestFirst } from "./order.ts";
import { searchableText } from "./searchable-text.ts";
import type { TextQuery } from "./text-search.ts";

const EXAMPLE = "A pattern is one whole piece of code, with $A for a node and $$$A for several: log($MSG, $$$REST).";

/** A template is read as another language, and so has no shapes of its own. */
const searchable = LANGUAGES.filter(({ id, grammar, read }) => grammar && !read?.("", id).isTranslated);

function languageNamed(given: string): string {
  const name = given.toLowerCase().replace(/^golang$/, "go");
  const found =
    searchable.find(({ id }) => id === name) ??
    searchable.find((each) => each.name.toLowerCase() === name || each.extensions.includes(`.${name}`));
  const ids = searchable.map(({ id }) => id);
  if (!found)
    throw new LensError(`Unknown syntax ${quoted(given)}.${didYouMean(name, ids)} There are: ${ids.join(", ")}.`);
  return found.id;
}

function spotsAt(bytes: Buffer, lines: number[]): Spot[] {
  let [line, lineOffset] = [1, 0];
  return lines.map((wanted) => {
    for (; line < wanted; line++) lineOffset = bytes.indexOf(0x0a, lineOffset) + 1;
    return { line, lineOffset, matchOffset: 0 };
  });
}

async function candidateFiles(
  job: Job,
  workspace: Workspace,
  query: TextQuery,
  language: string,
  anchor: string | undefined,
): Promise<ProjectFile[]> {
  const patterns = [anchor ? literalPattern(anchor) : String.raw`\S`];
  const files = new Map<string, ProjectFile>();
  await scanFiles(job, workspace, {
    sets: await filesThatMayMatch(job, workspace, query.sets, patterns),
    filter: ({ path }, project) => languageOf(path)?.id === language && (query.filter?.(path, project) ?? true),
    patterns,
    ignoreCase: false,
    maxPerFile: 1,
    onFile: (file) => void files.set(file.absolute, file),
  });
  return [...files.values()];
}

/** The files in which an ast-grep pattern matches, best first. */
export async function* shapesIn(
  job: Job,
  workspace: Workspace,
  query: TextQuery,
  syntax: string,
): AsyncGenerator<Match> {
  if (query.query.length > job.limits.pattern_chars)
    throw new LensError(`The pattern is over ${job.limits.pattern_chars} characters long.`);
  const shape = { pattern: query.query, language: languageNamed(syntax) };
  const { pool } = workspace.use(Indexer);
  const run = async (path: string, bytes: Uint8Array): Promise<ShapeHits> => {
    const outcome = await pool.run({ path, bytes, shape });
    if (outcome.failure) throw new LensError(outcome.reason ?? outcome.failure);
    return unpackJson(outcome.packed);
  };
  const { rejection, isDoubtful, phrases } = await run("", new Uint8Array());
  if (rejection) throw new LensError(`The pattern does not parse as ${shape.language} (${rejection}). ${EXAMPLE}`);

  const matches: Match[] = [];
  const { runs, keywords } = phrases as Phrases;
  const words = wordsIn(shape.pattern);
  const anchor = words[0] ?? runs.flat().sort((a, b) => b.length - a.length)[0];
  const files = await candidateFiles(job, workspace, query, shape.language, anchor);
  const finders = [...words.map((word) => [word]), ...runs].map((run) => finderOf(run, keywords));
  const mayMatch = (text: string): boolean => finders.every((find) => !find(text).next().done);
  let left = files.length;
  await forEachConcurrent(
    job,
    files,
    { width: pool.concurrencyFor(files.map(({ path }) => path)), waitMs: job.remainingMs },
    async (file) => {
      try {
        const raw = readRegularFile(file.absolute, job.limits.parse_bytes);
        const bytes = isBinary(raw) ? undefined : searchableText(raw);
        const text = bytes?.toString("latin1");
        const { lines = [] } = text && mayMatch(text) ? await run(file.path, raw) : {};
        if (bytes && lines.length > 0)
          matches.push({ file, bytes, spots: spotsAt(bytes, lines.slice(0, job.limits.file_hits)) });
      } catch (error) {
        job.omitFile(file, `may match, but was not parsed (${reasonOf(error)})`);
      }
      left--;
    },
  );
  if (left > 0)
    job.omitUnfinished(`Time ran out with ${counted(left, "file")} not parsed; narrow the scope, path_prefix or glob.`);
  else if (isDoubtful && matches.length === 0)
    throw new LensError(`The pattern does not parse as ${shape.language}. ${EXAMPLE}`);
  const bytesOf = new Map(matches.map(({ file, bytes }) => [file, bytes]));
  for (const match of await bestFirst(job, matches)) yield { ...match, bytes: bytesOf.get(match.file) as Buffer };
}
