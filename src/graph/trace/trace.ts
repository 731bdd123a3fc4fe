import type { Job } from "../../base/job.ts";
import { compareCodePoints } from "../../base/text.ts";
import { NameQuery } from "../../index/symbols/name-query.ts";
import type { Definition } from "../../syntax/facts.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { modulesOf } from "../modules/modules.ts";
import { adviseOnEmpty, adviseOnGuesses, adviseOnMissing } from "./advice.ts";
import { calleesOf } from "./callees.ts";
import type { Direction } from "./directions.ts";
import { basesOf, implementorsOf, interfacesOf, subtypesOf } from "./hierarchy.ts";
import { LineTexts } from "./line-texts.ts";
import { CONFIDENCES, type Confidence, type Link, type Step, type Target, weaker } from "./link.ts";
import { Programs } from "./resolve/program.ts";
import { definitionAt, findTargets, type TargetRequest } from "./targets.ts";
import { wordMatches } from "./text.ts";
import { callersOf, referencesTo } from "./uses.ts";

export type { Confidence, Target } from "./link.ts";
export { findTargets } from "./targets.ts";

export interface TraceOptions {
  direction?: Direction;
  depth?: number;
  guesses?: boolean;
}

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
}

const STEPS: Record<Direction, Step> = {
  callers: callersOf,
  callees: calleesOf,
  references: referencesTo,
  bases: basesOf,
  interfaces: interfacesOf,
  subtypes: subtypesOf,
  implementors: implementorsOf,
};

/** Traces the symbol that a request names. If `targets` has several, it is ambiguous and nothing was traced. */
export async function trace(
  job: Job,
  workspace: Workspace,
  request: TargetRequest & TraceOptions,
): Promise<Trace & { targets: Target[] }> {
  const { direction = "callers", guesses = false } = request;
  const targets = await findTargets(job, workspace, request);
  const [target] = targets;
  if (targets.length > 1) return { rows: [], unresolved: 0, targets };
  const found = target ? await traceFrom(job, workspace, targets, request) : await traceByName(job, workspace, request);
  if (target && found.rows.length === 0) adviseOnEmpty(job, target, direction);
  if (found.rows.length === 0 && found.unresolved > 0 && !guesses) adviseOnGuesses(job, found.unresolved);
  return { ...found, targets };
}

/** Traces from symbols that are already known. It gives no advice on an empty answer. */
export async function traceFrom(
  job: Job,
  workspace: Workspace,
  targets: readonly Target[],
  options: TraceOptions,
): Promise<Trace> {
  const { direction = "callers", depth: maxDepth = 1 } = options;
  const rows = new Rows(job, workspace);
  if (!targets[0]) return rows.finish(options);
  const program = await workspace.use(Programs).of(job, targets[0].project);
  const visited = new Set(targets.flatMap((target) => target.definitions.map((found) => keyOf(target, found.line))));
  let frontier = targets.map((target) => ({ target, confidence: "exact" as Confidence }));
  for (let depth = 1; depth <= maxDepth; depth++) {
    const reached: TraceRow[] = [];
    for (const { target, confidence } of frontier) {
      if (rows.size >= job.limits.trace_rows || job.overdue) {
        job.omit(
          `The trace stopped inside depth ${depth}, ${job.overdue ? "out of time" : `at ${rows.size} lines`}. Go on from one of its rows.`,
        );
        return rows.finish(options);
      }
      const links = await STEPS[direction](
        { job, workspace, program, isFirstStep: depth === 1 && targets.length === 1 },
        target,
      );
      for (const link of links)
        reached.push(await rows.add({ ...link, confidence: weaker(confidence, link.confidence) }, depth));
    }
    frontier = reached.sort(byPlace).flatMap(({ project, file: path, definition, confidence }) => {
      const key = definition && keyOf({ project, path }, definition.line);
      if (!definition || !key || confidence === "name" || visited.has(key)) return [];
      visited.add(key);
      return [{ target: { project, path, definitions: [definition] as [Definition] }, confidence }];
    });
  }
  return rows.finish(options);
}

/** With no definition to start from, text is all there is. */
async function traceByName(job: Job, workspace: Workspace, request: TargetRequest & TraceOptions): Promise<Trace> {
  const { direction = "callers", project, symbol } = request;
  await adviseOnMissing(job, workspace, request);
  const rows = new Rows(job, workspace);
  if (direction === "callers" || direction === "references") {
    const projects = project ? [project] : await workspace.registry.all(job);
    const word = /^[\w$.:#]+$/.test(symbol)
      ? new NameQuery(symbol).shortName
      : symbol.trim().replace(/\s*\n[\s\S]*/, "");
    for (const link of await wordMatches(job, workspace, projects, word, direction === "callers"))
      await rows.add(link, 1);
  }
  return rows.finish(request);
}

const keyOf = ({ project, path }: Pick<Link, "project" | "path">, line: number): string =>
  `${project.path}/${path}:${line}`;

const rank = ({ confidence }: Pick<Link, "confidence">): number => CONFIDENCES.indexOf(confidence);

function byPlace(a: TraceRow, b: TraceRow): number {
  return (
    a.depth - b.depth ||
    Number(a.confidence === "name") - Number(b.confidence === "name") ||
    compareCodePoints(a.project.label, b.project.label) ||
    compareCodePoints(a.file, b.file) ||
    a.line - b.line
  );
}

/** One row for each line, at its least depth; a guess gives way to anything surer. */
class Rows {
  private readonly byLine = new Map<string, TraceRow>();

  constructor(
    private readonly job: Job,
    private readonly workspace: Workspace,
  ) {}

  get size(): number {
    return this.byLine.size;
  }

  async add(link: Link, depth: number): Promise<TraceRow> {
    const { project, path, line, name, confidence } = link;
    const known = this.byLine.get(keyOf(link, line));
    if (known && (rank(known) <= rank(link) || (known.depth < depth && known.confidence !== "name"))) return known;
    const { index } = await modulesOf(this.job, this.workspace, project);
    const row = {
      project,
      file: path,
      line,
      definition: definitionAt(index, path, line, name),
      text: "",
      confidence,
      depth,
    };
    this.byLine.set(keyOf(link, line), row);
    return row;
  }

  async finish({ guesses }: TraceOptions): Promise<Trace> {
    const all = [...this.byLine.values()];
    const sure = all.filter(({ confidence }) => confidence !== "name");
    const rows = (guesses ? all : sure).sort(byPlace);
    const texts = this.workspace.use(LineTexts);
    for (const row of rows) {
      const { project, file: path, line } = row;
      const hash = (await modulesOf(this.job, this.workspace, project)).index.files.get(path)?.hash;
      row.text = texts.at(this.job, { project, path, line, hash });
    }
    return { rows, unresolved: all.length - sure.length };
  }
}
