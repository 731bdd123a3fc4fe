// One file's symbols, with no need for the rest of its project to be indexed.

import { LensError } from "../base/errors.ts";
import type { Job } from "../base/job.ts";
import { quoted } from "../base/text.ts";
import { readText } from "../files/read-text.ts";
import { Content, contentHash } from "../index/content.ts";
import { contentFrom } from "../index/file-table.ts";
import { KIND_ORDER } from "../index/importance.ts";
import { Indexer } from "../index/indexer.ts";
import type { Definition } from "../languages/shared/facts.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { NameQuery, placedIn } from "./name-query.ts";

export interface ParsedFile {
  /** With links resolved. */
  path: string;
  /** As every tool shows it. The content was made from exactly this text. */
  text: string;
  content: Content;
}

const CHOICES_NAMED = 8;

/** Reads any file that the gate admits. Nothing is stored, since it may be hidden or ignored. */
export async function parseFile(
  job: Job,
  workspace: Workspace,
  project: Project,
  given: string,
  revision?: string,
): Promise<ParsedFile> {
  const path = workspace.gate.admit(project, given).relative;
  const text = await readText(job, workspace, project, given, revision);
  const indexer = workspace.use(Indexer);
  if (revision === undefined && !indexer.isInMemory(project)) indexer.buildLater(project);
  return parseText(job, workspace, project, path, text);
}

export async function parseText(
  job: Job,
  workspace: Workspace,
  project: Project,
  path: string,
  text: string,
): Promise<ParsedFile> {
  const bytes = Buffer.from(text);
  if (bytes.length > job.limits.parse_bytes) {
    return { path, text, content: Content.skipped(path, bytes.length, "too large") };
  }
  const indexer = workspace.use(Indexer);
  // Most files are shown just as they are on disk, and so are found under the hash that the index gave them.
  const hash = contentHash(path, bytes);
  const known = indexer.tableOf(job, project).store.content(hash);
  if (known && !known.summary.skipped && known.summary.language !== "text") return { path, text, content: known };
  const outcome = await indexer.pool.run({ path, bytes, withOutline: true });
  return { path, text, content: contentFrom(outcome, { hash, path, size: bytes.length }, job.limits) };
}

/** Why some or all of a file's definitions may be missing, as a sentence. */
export function gapIn({ path, content: { summary } }: ParsedFile): string | undefined {
  if (summary.skipped) return `${path} was skipped (${summary.skipped}); read_file and search still show its text.`;
  if (summary.language === "text") return `${path} is in no language that can be parsed; read_file shows its text.`;
  return summary.hasErrors ? `${path} was only partly parsed, so definitions may be missing.` : undefined;
}

/** The overloads of the one symbol that a name means in a file. */
export function definitionsMeant(project: Project, file: ParsedFile, name: string): Definition[] {
  const query = new NameQuery(name);
  const all = file.content.facts?.definitions ?? [];
  const fits = all.flatMap((definition) => {
    const fit = query.fitOf(placedIn(`${project.name}/${file.path}`, file.content, definition));
    return fit ? [{ ...fit, definition }] : [];
  });
  fits.sort((a, b) => a.rank - b.rank || a.distance - b.distance);
  const best = fits.filter(({ rank }) => rank === fits[0]?.rank).map(({ definition }) => definition);
  if (fits[0]?.match !== "exact" && fits[0]?.match !== "case") {
    const advice =
      best.length > 0 ? `Closest matches: ${choices(best)}.` : (gapIn(file) ?? "outline lists what is there.");
    throw new LensError(`Symbol not found: ${quoted(name)} is not defined in ${file.path}. ${advice}`);
  }
  const meant = likeliest(best, query);
  if (new Set(meant.map((definition) => definition.name)).size > 1) {
    throw new LensError(`The symbol ${quoted(name)} is ambiguous; use one of: ${choices(meant)}.`);
  }
  return meant;
}

/** The first and last line of one symbol, with its doc comment, decorators and any overloads that stand beside it. */
export function linesOfSymbol(project: Project, file: ParsedFile, name: string): { start: number; end: number } {
  const meant = definitionsMeant(project, file, name);
  const [start, end] = [Math.min(...meant.map(({ start }) => start)), Math.max(...meant.map(({ end }) => end))];
  const isBetween = (other: Definition): boolean =>
    other.line > start && other.line <= end && !meant.some((own) => own.start <= other.line && other.line <= own.end);
  if (!file.content.facts?.definitions.some(isBetween)) return { start, end };
  const ranges = meant.slice(0, CHOICES_NAMED).map(({ start, end }) => `${start}-${end}`);
  throw new LensError(
    `The symbol ${quoted(name)} is ambiguous: it is defined at lines ${ranges.join(", ")}. Pick one with offset and limit.`,
  );
}

/** A full name beats a member of that name, and a class beats its constructor or a module named after it. */
function likeliest(definitions: Definition[], query: NameQuery): Definition[] {
  const named = definitions.filter(({ name }) => name === query.text);
  const pool = named.length > 0 ? named : definitions;
  const first = Math.min(...pool.map(({ kind }) => KIND_ORDER[kind]));
  return pool.filter(({ kind }) => KIND_ORDER[kind] === first);
}

function choices(definitions: Definition[]): string {
  return [...new Set(definitions.map(({ name }) => name))].slice(0, CHOICES_NAMED).join(", ");
}
