// Finds a stack trace's frames in the workspace. The trace comes from another machine, container or build, so only the
// end of a path can be compared, and a library's `utils.py` must not be taken for the workspace's own.
import { LensError } from "../../base/errors.ts";
import { fileNameOf } from "../../base/paths.ts";
import { counted } from "../../base/text.ts";
import type { Content } from "../../index/content.ts";
import { compareKeys, roleOrder } from "../../index/importance.ts";
import { wordHashes } from "../../index/words.ts";
import { type Definition, isCallable } from "../../languages/shared/facts.ts";
import type { StackFrame } from "../../languages/shared/stack-frames.ts";
import { parseFile } from "../../symbols/in-file.ts";
import type { Project } from "../../workspace/project.ts";
import type { Passage } from "../passage.ts";
import type { Search } from "../routes/search.ts";
import { fileKey } from "../scope.ts";
import { type Overlap, overlapOf, segmentsOf, stemOf } from "./paths.ts";

/** Of the files that have a frame's file name, only this many with the most similar paths are parsed. */
const FILES_PER_FRAME = 12;
/** Shown around a frame that is in no function. */
const LINES_AROUND = 3;

interface File {
  project: Project;
  path: string;
}

/** A file that a frame may be in. */
interface Candidate extends File, Overlap {
  content: Content;
  /** The definition that has the frame's function name, the one around the frame's line if there is one. */
  named?: Definition;
  /** Whether the file has the frame's line at all, and whether `named` holds it. */
  hasLine: boolean;
  isInNamed: boolean;
}

/** One passage for each function that the frames are in, innermost first. The other frames are counted in `partial`. */
export async function framePassages(search: Search): Promise<Passage[]> {
  const { job, frames } = search;
  const files = filesByStem(search);
  const candidates: Candidate[][] = [];
  for (const frame of frames) {
    if (job.overdue) break;
    candidates.push(await candidatesFor(search, frame, files));
    await job.yieldIfDue();
  }
  // Frames of one program share a prefix, so the sure ones vouch for the others.
  const sure = candidates.flatMap((own, index) => own.filter((each) => isSure(each, frames[index] as StackFrame)));
  const votes = Map.groupBy(sure, ({ mapping }) => mapping);
  const passages = new Map<string, Passage>();
  let outside = 0;
  for (const [index, own] of candidates.entries()) {
    const frame = frames[index] as StackFrame;
    const votesFor = ({ mapping }: Candidate): number => votes.get(mapping)?.length ?? 0;
    const fitting = own.filter((each) => isSure(each, frame) || (each.hasLine && votesFor(each) > 0));
    const passage = frame.path ? bestOf(search, frame, fitting, votesFor) : await definitionOf(search, frame);
    if (passage) passages.getOrInsert(`${fileKey(passage)}:${passage.start}`, passage);
    else outside++;
  }
  if (candidates.length < frames.length)
    job.omitUnfinished(
      `Time ran out before ${counted(frames.length - candidates.length, "outer frame")} could be looked up.`,
    );
  if (outside > 0)
    job.omit(`Not in the files searched: ${outside} of the stack trace's ${counted(frames.length, "frame")}.`);
  return [...passages.values()];
}

/** The files that have some frame's file name, whatever their extension, since `cart.js` may be built from `cart.ts`. */
function filesByStem({ sets, frames }: Search): Map<string, File[]> {
  const files = new Map(frames.map(({ path = "" }) => [stemOf(segmentsOf(path).at(-1) ?? ""), [] as File[]]));
  for (const { project, files: own } of sets) {
    for (const { path } of own) files.get(stemOf(fileNameOf(path)))?.push({ project, path });
  }
  return files;
}

async function candidatesFor(search: Search, frame: StackFrame, files: Map<string, File[]>): Promise<Candidate[]> {
  if (!frame.path) return [];
  const printed = segmentsOf(frame.path);
  const likeliest = (files.get(stemOf(printed.at(-1) ?? "")) ?? [])
    .map((file) => ({ ...file, ...overlapOf(printed, file.project.path, file.path) }))
    .filter(({ isOtherPackage }) => !isOtherPackage)
    .sort((a, b) => b.shared - a.shared || Number(a.isBuilt) - Number(b.isBuilt))
    .slice(0, FILES_PER_FRAME);
  const candidates: Candidate[] = [];
  for (const file of likeliest) {
    const parsed = await parsedFile(search, file);
    if (!parsed || !holdsNamespace(parsed.content, frame)) continue;
    const { line = 0, name } = frame;
    const all = name ? parsed.content.definitionsNamed(name) : [];
    const around = file.isBuilt ? undefined : all.findLast(({ start, end }) => start <= line && line <= end);
    const distance = (definition: Definition): number => Math.abs(definition.line - line);
    const named = around ?? all.toSorted((a, b) => distance(a) - distance(b))[0];
    const hasLine = !file.isBuilt && line > 0 && line <= parsed.text.split("\n").length;
    candidates.push({ ...file, content: parsed.content, named, hasLine, isInNamed: around !== undefined });
  }
  return candidates;
}

function parsedFile(search: Search, file: File): Promise<{ text: string; content: Content } | undefined> {
  const { job, workspace } = search;
  return job.once(parsedFile, fileKey(file), () =>
    parseFile(job, workspace, file.project, file.path).catch((error) => {
      job.throwIfCancelled();
      if (!(error instanceof LensError)) throw error;
      job.omit(`${file.project.label}: ${file.path} has the name of a frame's file, but cannot be read.`);
      return undefined;
    }),
  );
}

function holdsNamespace(content: Content, { namespace }: StackFrame): boolean {
  return !namespace || content.mayMention(wordHashes(namespace));
}

/** A file name alone is never enough: it takes a folder or the function as well. */
function isSure({ shared, isWhole, isBuilt, named, hasLine, isInNamed }: Candidate, frame: StackFrame): boolean {
  if (isInNamed) return true;
  if (named) return isWhole || shared > 1 || isBuilt || frame.namespace !== undefined;
  // With a function that the file does not define, the whole path must agree.
  if (frame.name) return hasLine && isWhole && shared > 1;
  return hasLine && (isWhole || shared > 1);
}

function bestOf(
  { job }: Search,
  frame: StackFrame,
  fitting: readonly Candidate[],
  votesFor: (candidate: Candidate) => number,
): Passage | undefined {
  const keyOf = (each: Candidate): number[] => [
    Number(each.isBuilt),
    -each.shared,
    Number(!each.isInNamed),
    -votesFor(each),
    Number(!each.named),
    roleOrder(each.path),
  ];
  const [best, ...others] = fitting.toSorted((a, b) => compareKeys(keyOf(a), keyOf(b)));
  if (!best) return undefined;
  const { project, path, content, named } = best;
  const rival = others.find(
    (each) => compareKeys(keyOf(each), keyOf(best)) === 0 && each.content.hash !== content.hash,
  );
  if (rival) job.omit(`The frames in ${path} fit ${rival.project.label}: ${rival.path} just as well.`);
  const line = frame.line ?? 0;
  const around = content.facts?.definitions.findLast(
    (each) => isCallable(each) && each.start <= line && line <= each.end,
  );
  // A closure may be named after the variable that holds it, so only a function of that name overrules the line.
  if (named && !best.isInNamed && (!best.hasLine || isCallable(named))) {
    if (frame.line) job.omit(`The trace has other line numbers than ${path}, so its frames were found by name.`);
    return definitionPassage(best, named);
  }
  const owner = best.isInNamed && isCallable(named) ? named : around;
  const { start, end } = owner ?? { start: Math.max(1, line - LINES_AROUND), end: line + LINES_AROUND };
  return { project, path, start, end, owner, anchor: line };
}

/** For a build without debug information, whose frames have only a qualified name. */
async function definitionOf(search: Search, frame: StackFrame): Promise<Passage | undefined> {
  const type = frame.namespace?.split(".").at(-1);
  const { documents } = await search.corpus();
  if (!frame.name || !type) return undefined;
  for (const document of documents) {
    const named = document.content.definitionsNamed(frame.name).find(({ name }) => name.split(".").at(-2) === type);
    if (named && holdsNamespace(document.content, frame)) return definitionPassage(document, named);
  }
  return undefined;
}

function definitionPassage({ project, path }: File, definition: Definition): Passage {
  return { project, path, start: definition.start, end: definition.end, owner: definition, anchor: definition.line };
}
