// What an agent needs to start a task, packed to a budget.

import type { Job } from "../../base/job.ts";
import { counted } from "../../base/text.ts";
import { tokenWeight } from "../../base/tokens.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { ESTIMATE_MARGIN, pack } from "../budget.ts";
import { foundOf, overlap, type Passage } from "../passage.ts";
import { checkWording } from "../query.ts";
import { rankedPassages } from "../routes/ranked.ts";
import { stackPassages } from "../routes/route.ts";
import { Search } from "../routes/search.ts";
import { fileSetsOf } from "../scope.ts";
import { recentCommits } from "./commits.ts";
import { hintedPassages } from "./hints.ts";
import { Neighbourhood, type Seed } from "./neighbours.ts";
import { notesFor } from "./notes.ts";
import { fitted, type Section } from "./section.ts";

export interface BriefRequest {
  task: string;
  project: Project;
  hints: readonly string[];
  max_tokens: number;
}

/** The most of the budget that each may take. The snippets get all that is left. */
const SHARES: Record<string, number> = { notes: 0.15, skeletons: 0.2, tests: 0.08, commits: 0.1 };
/** One snippet for each of these many tokens, within bounds. */
const TOKENS_PER_SNIPPET = 500;
const SNIPPETS = { least: 3, most: 24 };
const SEED_FILES = 3;
/** For the sentence that says what did not fit, and the heading of the snippets. */
const CLOSING_TOKENS = 45;

export async function makeBrief(
  job: Job,
  workspace: Workspace,
  { task, project, hints, max_tokens }: BriefRequest,
): Promise<Section[]> {
  checkWording(job, "task", task);
  const search = new Search(
    job,
    workspace,
    await fileSetsOf(job, workspace, [project], {}),
    [task, ...hints].join("\n"),
  );
  const hinted = [...(await stackPassages(search)), ...(await hintedPassages(search, hints))];
  const wanted = Math.min(SNIPPETS.most, Math.max(SNIPPETS.least, Math.floor(max_tokens / TOKENS_PER_SNIPPET)));
  const passages = distinct(
    [hinted, (await rankedPassages(search, "auto")).passages],
    Math.max(wanted, hinted.length + 1),
  );
  const seeds = await seedsOf(search, passages, Math.max(SEED_FILES, new Set(hinted.map(({ path }) => path)).size));
  const around = await Neighbourhood.around(search, project, seeds);
  const notes = await notesFor(search, project, new Set(passages.map(({ path }) => path)));
  const commits = await recentCommits(
    job,
    workspace,
    project,
    seeds.map(({ document }) => document.path),
  );

  const budget = max_tokens * ESTIMATE_MARGIN - CLOSING_TOKENS - tokenWeight(job.partial.join("\npartial: "));
  const sides = [notes, around.skeletons(), around.tests(), commits].map((section) =>
    fitted(section, budget * (SHARES[section.name] as number)),
  );
  const tokens = sides.reduce((left, side) => left - side.tokens, budget);
  const { snippets, withheld } = pack(search.texts, foundOf(passages), (await search.ranking()).queryTerms, {
    limit: Infinity,
    tokens,
  });

  const dropped = [{ section: { name: "snippets" }, dropped: withheld }, ...sides].filter((side) => side.dropped > 0);
  const counts = dropped.map(({ section: { name }, dropped }) => counted(dropped, name.slice(0, -1)));
  if (counts.length > 0) job.omit(`Left out to fit max_tokens: ${counts.join(", ")}.`);
  const rows = snippets.map(({ passage, start, end, symbol, text, isCut }) => [
    passage.path,
    start,
    end,
    symbol,
    text,
    ...(isCut ? [passage.start, passage.end] : [null, null]),
  ]);
  const fields = ["file", "start", "end", "symbol", "text", "whole_start", "whole_end"];
  return [{ name: "snippets", fields, rows }, ...sides.map(({ section }) => section)];
}

/** The first passages that do not overlap. */
function distinct(sources: Iterable<Passage>[], count: number): Passage[] {
  const kept: Passage[] = [];
  for (const source of sources) {
    for (const passage of source) {
      if (kept.length === count) return kept;
      if (!kept.some((other) => overlap(other, passage))) kept.push(passage);
    }
  }
  return kept;
}

async function seedsOf(search: Search, passages: readonly Passage[], count: number): Promise<Seed[]> {
  const documents = new Map((await search.corpus()).documents.map((document) => [document.path, document]));
  const seeds = [...Map.groupBy(passages, ({ path }) => path)].flatMap(([path, own]): Seed[] => {
    const document = documents.get(path);
    const owners = own
      .flatMap((passage) => search.texts.ownerOf(passage) ?? [])
      .filter(({ kind }) => kind !== "heading");
    return document ? [{ document, names: owners.map(({ shortName }) => shortName) }] : [];
  });
  return seeds.slice(0, count);
}
