import type { Job } from "../../base/job.ts";
import { compareCodePoints, counted } from "../../base/text.ts";
import type { ProjectIndex } from "../../index/project-index.ts";
import type { Definition } from "../../languages/shared/facts.ts";
import { roleOf } from "../../syntax/file-role.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { modulesOf } from "../modules/modules.ts";
import { LineTexts } from "./line-texts.ts";
import { type Confidence, keyOf, type Link, weaker } from "./link.ts";
import { definitionAt } from "./targets.ts";

/** So many cost less than the call that would ask for them, which is all but certain when there is no row. */
const FEW_GUESSES = { besideRows: 10, alone: 15 };

export interface TraceRow {
  project: Project;
  file: string;
  line: number;
  /** The definition that holds the line. */
  definition: Definition | undefined;
  text: string;
  /** That of the weakest step on the way here. */
  confidence: Confidence;
  depth: number;
}

export interface Trace {
  rows: TraceRow[];
  /** How many lines match by name only, listed or not. */
  unresolved: number;
  /** Those of them that are not listed, if they are few. */
  unlisted?: TraceRow[];
}

/** The nearest first; then source before tests and examples, the symbol's own project first; guesses after the rest. */
function inOrder(rows: TraceRow[], home: Project | undefined): TraceRow[] {
  const isSource = new Map<string, boolean>();
  const rankOf = ({ depth, confidence, file, project }: TraceRow): number =>
    depth * 8 +
    (confidence === "name" ? 4 : 0) +
    (isSource.getOrInsertComputed(file, () => roleOf(file) === "source") ? 0 : 2) +
    (project.path === home?.path ? 0 : 1);
  const ranked = rows.map((row) => ({ row, rank: rankOf(row) }));
  return ranked.sort((a, b) => a.rank - b.rank || byPlace(a.row, b.row)).map(({ row }) => row);
}

export function byPlace(a: TraceRow, b: TraceRow): number {
  if (a.project === b.project && a.file === b.file) return a.line - b.line;
  return compareCodePoints(a.project.label, b.project.label) || compareCodePoints(a.file, b.file) || a.line - b.line;
}

/** A test file, or a module of tests inside a source file. */
function isInTest(index: ProjectIndex, path: string, line: number): boolean {
  const postings = index.contentOf(path)?.chunks;
  const chunk = postings?.chunkAt(line) ?? -1;
  return roleOf(path) === "test" || (chunk >= 0 && postings?.isInTest(chunk) === true);
}

/** One row for each line, at its least depth; a guess gives way to anything surer. */
export class Rows {
  private readonly byLine = new Map<string, TraceRow>();

  private readonly inTests = new Set<string>();

  constructor(
    private readonly job: Job,
    private readonly workspace: Workspace,
    private readonly home: Project | undefined,
    private readonly keepsTests = true,
  ) {}

  get size(): number {
    return this.byLine.size;
  }

  async add(link: Link, depth: number): Promise<TraceRow | undefined> {
    const { project, path, line, name, confidence, shown } = link;
    await this.job.yieldIfDue();
    const known = this.byLine.get(keyOf(link));
    const isSurer = known && weaker(known.confidence, confidence) !== confidence;
    if (known && !(isSurer && (known.depth === depth || known.confidence === "name"))) return known;
    const { index } = await modulesOf(this.job, this.workspace, project);
    if (!this.keepsTests && isInTest(index, path, line))
      return void (confidence !== "name" && this.inTests.add(keyOf(link)));
    const definition = shown?.definition ?? definitionAt(index, path, line, name);
    const row = { project, file: path, line, definition, text: shown?.text ?? "", confidence, depth };
    this.byLine.set(keyOf(link), row);
    return row;
  }

  async finish(guesses = false): Promise<Trace> {
    if (this.inTests.size > 0) this.job.omit(`Left out ${counted(this.inTests.size, "line")} in tests.`);
    const all = [...this.byLine.values()];
    const sure = all.filter(({ confidence }) => confidence !== "name");
    const rows = inOrder(guesses ? all : sure, this.home);
    const texts = this.workspace.use(LineTexts);
    const unlisted =
      guesses || all.length - sure.length > (sure.length > 0 ? FEW_GUESSES.besideRows : FEW_GUESSES.alone)
        ? undefined
        : inOrder(
            all.filter(({ confidence }) => confidence === "name"),
            this.home,
          );
    for (const row of [...rows, ...(unlisted ?? [])]) {
      const { project, file: path, line } = row;
      const hash = (await modulesOf(this.job, this.workspace, project)).index.fileAt(path)?.hash;
      row.text ||= texts.at(this.job, { project, path, line, hash });
      await this.job.yieldIfDue();
    }
    return {
      rows,
      unresolved: all.length - sure.length,
      unlisted,
    };
  }
}
