// The shortest call chains between two symbols. The search runs from the callee back, since only callers can cross
// a call through an interface.
import { LensError, NotFoundError } from "../../base/errors.ts";
import type { Job } from "../../base/job.ts";
import { firstFew, quoted } from "../../base/text.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { areOneSymbol } from "./choice.ts";
import { keyOf, type Link, type Target } from "./link.ts";
import { Programs } from "./resolve/program.ts";
import { Rows, type Trace } from "./rows.ts";
import { findTargets } from "./targets.ts";
import type { TraceRequest } from "./trace.ts";
import { callersOf } from "./uses.ts";

/** A definition that leads to the callee, with its calls that do so in the fewest steps. */
interface Node {
  target: Target;
  distance: number;
  calls: { link: Link; callee: Node }[];
}

const nameOf = ({ project, path, definitions }: Target): string => `${project.path}/${path} ${definitions[0].name}`;

export async function traceChains(
  job: Job,
  workspace: Workspace,
  starts: readonly Target[],
  request: TraceRequest & { to: string },
): Promise<Trace> {
  const { symbol, to, project, tests } = request;
  const find = (within?: TraceRequest["project"]): Promise<Target[]> =>
    findTargets(job, workspace, { symbol: to, project: within, direction: "callers" });
  const near = starts[0] ? await find(project ?? starts[0].project) : [];
  const ends = near.length > 0 ? near : await find();
  if (starts.length === 0 || ends.length === 0) {
    const missing = quoted(starts.length === 0 ? symbol : to);
    throw new NotFoundError(`Symbol not found: no definition of ${missing}; \`find_symbol\` forgives case and typos.`);
  }
  if (!areOneSymbol(ends)) {
    const choices = ends.map(({ path, definitions }) => `${path}:${definitions[0].name}`);
    throw new LensError(`The symbol ${quoted(to)} is ambiguous; use one of: ${firstFew(choices, 10)}`);
  }
  let found = await callersLeadingTo(job, workspace, ends, starts, tests);
  if (found.length === 0 && !job.isUnfinished) {
    found = await callersLeadingTo(job, workspace, starts, ends, tests);
    if (found.length > 0) job.omit(`${symbol} does not reach ${to}; these chains lead from ${to} to ${symbol}.`);
    else if (!job.isUnfinished)
      job.omit(
        `No chain of up to ${job.limits.chain_depth} resolved calls joins them, either way. One may pass through a callback.`,
      );
  }
  const rows = new Rows(job, workspace, starts[0]?.project);
  const onChains = new Set(found);
  const length = found[0]?.distance ?? 0;
  for (const { calls, distance } of onChains) {
    for (const { link, callee } of calls) {
      await rows.add(link, length - distance + 1);
      onChains.add(callee);
    }
  }
  return rows.finish();
}

/** Breadth first from `callees`, to the nearest depth at which one of `callers` is met. */
async function callersLeadingTo(
  job: Job,
  workspace: Workspace,
  callees: readonly Target[],
  callers: readonly Target[],
  tests: boolean | undefined,
): Promise<Node[]> {
  const program = await workspace.use(Programs).of(job, (callees[0] as Target).project);
  const tracing = { job, workspace, program, compilers: new Map(), dispatch: true, isFirstStep: false };
  const seen = new Rows(job, workspace, undefined, tests);
  const nodes = new Map(callees.map((target): [string, Node] => [nameOf(target), { target, distance: 0, calls: [] }]));
  const wanted = new Set(callers.flatMap((one) => one.definitions.map(({ line }) => keyOf({ ...one, line }))));
  // A call in a closure or a method counts for the definition around it that was asked about.
  const askedAround = ({ project, path, line }: Link): Target | undefined =>
    callers.find(
      (one) =>
        one.project.path === project.path &&
        one.path === path &&
        one.definitions.some(({ start, end }) => start <= line && line <= end),
    );
  let frontier = [...nodes.values()];
  for (let distance = 1; distance <= job.limits.chain_depth && frontier.length > 0; distance++) {
    const next = new Set<Node>();
    for (const callee of frontier) {
      if (seen.size >= job.limits.trace_rows || job.overdue) {
        job.omitUnfinished(
          `The search for a chain stopped inside depth ${distance}. Try a nearer symbol, or \`tests: false\`.`,
        );
        return [];
      }
      for (const link of (await callersOf(tracing, callee.target)).filter(({ confidence }) => confidence !== "name")) {
        const definition = (await seen.add(link, distance))?.definition;
        if (!definition) continue;
        const target = askedAround(link) ?? { project: link.project, path: link.path, definitions: [definition] };
        const node = nodes.getOrInsertComputed(nameOf(target), () => ({ target, distance, calls: [] }));
        if (node.distance !== distance) continue;
        if (!node.target.definitions.includes(definition) && !askedAround(link))
          node.target.definitions.push(definition);
        node.calls.push({ link, callee });
        next.add(node);
      }
    }
    frontier = [...next];
    const met = frontier.filter(({ target }) => wanted.has(keyOf({ ...target, line: target.definitions[0].line })));
    if (met.length > 0) return met;
  }
  program.reportGaps(job);
  return [];
}
