import type { Job } from "../../base/job.ts";
import { NameQuery } from "../../symbols/name-query.ts";
import { roleOf } from "../../syntax/file-role.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { adviseOnEmpty, adviseOnGuesses, adviseOnMissing, adviseOnUnparsed } from "./advice.ts";
import { assetLinks, findAssets, isAsset } from "./assets.ts";
import { calleesOf } from "./callees.ts";
import { traceChains } from "./chains.ts";
import { areOneSymbol, readSymbol } from "./choice.ts";
import { compilerOf } from "./compiled.ts";
import type { Direction } from "./directions.ts";
import { basesOf, implementorsOf, interfacesOf, subtypesOf } from "./hierarchy.ts";
import { type Confidence, keyOf, type Link, type Step, type Target, type Tracing, weaker } from "./link.ts";
import { outsideLinks } from "./outside.ts";
import { Programs } from "./resolve/program.ts";
import { byPlace, Rows, type Trace, type TraceRow } from "./rows.ts";
import { findTargets, type TargetRequest } from "./targets.ts";
import { wordMatches } from "./text.ts";
import { callersOf, referencesTo } from "./uses.ts";

export type { Target } from "./link.ts";
export type { TraceRow } from "./rows.ts";
export { findTargets } from "./targets.ts";

export interface TraceOptions {
  direction?: Direction;
  depth?: number;
  guesses?: boolean;
  /** Takes a use of a base method for a likely use of each override. */
  dispatch?: boolean;
  /** False leaves out the lines in tests, and what only they lead to. */
  tests?: boolean;
  /** The callers of a symbol in other services. Asked only for one that no code outside tests calls. */
  remoteCallers?(target: Target): Promise<Link[]>;
}

export type TraceRequest = TargetRequest & TraceOptions & { to?: string; showsGuesses?: boolean };

/** A symbol to go on from, and how surely the trace reached it. */
interface Lead {
  target: Target;
  confidence: Confidence;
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

/** Traces the symbol that a request names. If it is ambiguous, nothing is traced and `candidates` has what it may mean. */
export async function trace(
  job: Job,
  workspace: Workspace,
  request: TraceRequest,
): Promise<Trace & { candidates?: Target[] }> {
  const { direction = "callers", guesses = false } = request;
  const defined = await findTargets(job, workspace, { ...request, direction });
  const targets = defined.length > 0 ? defined : await findAssets(job, workspace, request);
  const [target] = targets;
  if (target && !areOneSymbol(targets)) return { rows: [], unresolved: 0, candidates: targets };
  if (request.to !== undefined) return traceChains(job, workspace, targets, { ...request, to: request.to });
  const found = target ? await traceFrom(job, workspace, targets, request) : await traceByName(job, workspace, request);
  // A few guesses are shown, and then say more than a list of the files that have the word.
  const hasGuesses = request.showsGuesses && found.unlisted?.length;
  if (found.rows.length === 0 && !hasGuesses && !job.isUnfinished)
    await adviseOnEmpty(job, workspace, targets, { ...request, direction });
  else if (target && direction === "callers") await adviseOnUnparsed(job, workspace, target);
  if (found.rows.length === 0 && found.unresolved > 0 && !guesses && !hasGuesses)
    adviseOnGuesses(job, found.unresolved);
  return found;
}

/** Traces from symbols that are already known. It gives no advice on an empty answer. */
export async function traceFrom(
  job: Job,
  workspace: Workspace,
  targets: readonly Target[],
  options: TraceOptions,
): Promise<Trace> {
  const { direction = "callers", depth: maxDepth = 1, guesses, dispatch } = options;
  const rows = new Rows(job, workspace, targets[0]?.project, options.tests);
  if (!targets[0]) return rows.finish();
  const program = await workspace.use(Programs).of(job, targets[0].project);
  const tracing = { job, workspace, program, compilers: new Map(), dispatch, guesses };
  const visited = new Set(
    targets.flatMap((target) => target.definitions.map(({ line }) => keyOf({ ...target, line }))),
  );
  const isOne = areOneSymbol(targets);
  let leads = targets.map((target): Lead => ({ target, confidence: "exact" }));
  walk: for (let depth = 1; depth <= maxDepth; depth++) {
    const reached: TraceRow[] = [];
    const isJoint = dispatch && (direction === "callers" || direction === "references");
    for (const { target, confidence } of isJoint ? await withNamesakesJoined(tracing, leads) : leads) {
      if (rows.size >= job.limits.trace_rows || job.overdue) {
        const reason = job.overdue ? "out of time" : `at ${rows.size} lines`;
        job.omitUnfinished(`The trace stopped inside depth ${depth}, ${reason}. Go on from one of its rows.`);
        break walk;
      }
      const isFirstStep = depth === 1 && isOne && target === targets[0];
      const links = await step({ ...tracing, isFirstStep, tests: options.tests }, target, direction);
      const mayServe =
        /callers|references/.test(direction) &&
        (target.path.endsWith(".proto") ||
          !links.some(
            (link) => link.confidence === "exact" && direction === "callers" && roleOf(link.path) !== "test",
          ));
      for (const link of [...links, ...((mayServe && (await options.remoteCallers?.(target))) || [])]) {
        const row = await rows.add({ ...link, confidence: weaker(confidence, link.confidence) }, depth);
        if (row) reached.push(row);
      }
    }
    leads = depth < maxDepth ? leadsFrom(reached, visited) : [];
  }
  program.reportGaps(job);
  return rows.finish(guesses);
}

async function step(tracing: Tracing, target: Target, direction: Direction): Promise<Link[]> {
  const links = isAsset(target) ? [] : await STEPS[direction](tracing, target);
  const way = direction === "references" ? "callers" : direction;
  if (way !== "callers" && way !== "callees") return links;
  const inAssets: Link[][] = [];
  for (const each of [target, ...(target.namesakes ?? [])]) inAssets.push(await assetLinks(tracing, each, way));
  return [...links, ...inAssets.flat()];
}

/** N overrides of a method with N calls would take N² steps one by one. A compiler's index answers for one symbol only. */
async function withNamesakesJoined(tracing: Omit<Tracing, "isFirstStep">, leads: Lead[]): Promise<Lead[]> {
  const groups = Map.groupBy(leads, (lead) => {
    const {
      project,
      definitions: [{ kind, shortName }],
    } = lead.target;
    return kind === "method" ? `${project.path} ${shortName} ${lead.confidence}` : lead;
  });
  const joined: Lead[][] = [];
  for (const group of groups.values()) {
    const [first, ...rest] = group as [Lead, ...Lead[]];
    const isApart = rest.length === 0 || (await compilerOf({ ...tracing, isFirstStep: false }, first.target.project));
    joined.push(
      isApart ? group : [{ ...first, target: { ...first.target, namesakes: rest.map(({ target }) => target) } }],
    );
  }
  return joined.flat();
}

/** The definitions that hold some rows, each once. A guess leads nowhere. */
function leadsFrom(rows: TraceRow[], visited: Set<string>): Lead[] {
  const surestFirst = rows.toSorted(
    (a, b) => Number(a.confidence !== "exact") - Number(b.confidence !== "exact") || byPlace(a, b),
  );
  // Overloads go on together, so that a call which may mean any of them still counts.
  const leads = new Map<string, Lead>();
  for (const { project, file: path, definition, confidence } of surestFirst) {
    const key = definition && keyOf({ project, path, line: definition.line });
    if (!key || confidence === "name" || visited.has(key)) continue;
    visited.add(key);
    const name = `${project.path}/${path} ${definition.name} ${confidence}`;
    const known = leads.get(name);
    if (known) known.target.definitions.push(definition);
    else leads.set(name, { target: { project, path, definitions: [definition] }, confidence });
  }
  return [...leads.values()];
}

/** With no definition to start from, there are only the places that name something from outside, and text. */
async function traceByName(job: Job, workspace: Workspace, request: TraceRequest): Promise<Trace> {
  const { direction = "callers", project, guesses } = request;
  const { name: symbol, file } = readSymbol(request.symbol);
  await adviseOnMissing(job, workspace, { ...request, symbol, path: request.path ?? file });
  const rows = new Rows(job, workspace, project, request.tests);
  for (const link of await outsideLinks(job, workspace, project, symbol, direction)) await rows.add(link, 1);
  if (direction === "callers" || direction === "references") {
    const projects = project ? [project] : await workspace.registry.all(job);
    const [word = ""] = (/^[\w$.:#]+$/.test(symbol) ? new NameQuery(symbol).shortName : symbol.trim()).split(/[\n\0]/);
    for (const link of await wordMatches(job, workspace, projects, word, {
      isCall: direction === "callers",
      hidden: guesses,
    }))
      await rows.add(link, 1);
  }
  return rows.finish(guesses);
}
