import { type Found, foundOf, type Passage } from "../passage.ts";
import { endpointPassages } from "./endpoint.ts";
import { exactPassages, isDefined, isMessage } from "./exact.ts";
import { messagePassages } from "./message.ts";
import { rankedPassages } from "./ranked.ts";
import { guessedRelation, type Relation, relationIn } from "./relations.ts";
import type { Search } from "./search.ts";
import { shapeOf } from "./shape.ts";

export type Route = "exact" | "ranked" | "semantic" | "graph" | "stack";
export type Mode = Exclude<Route, "stack"> | "auto";

export interface Routed extends Found {
  route: Route;
}

/** Finds the passages for a query. In `auto`, the route follows from its shape, and an empty one falls back once. */
export async function follow(search: Search, mode: Mode): Promise<Routed> {
  const frames = mode === "auto" || mode === "exact" ? await stackPassages(search) : [];
  if (frames.length > 0) return { route: "stack", ...foundOf(frames) };
  const ends = mode === "auto" || mode === "graph" ? await endpointPassages(search) : [];
  if (ends.length > 0) return { route: "graph", ...foundOf(ends) };
  const shape = shapeOf(search.query);
  const text = shape.kind === "relation" ? search.query.trim() : shape.text;
  if (mode === "exact") return exact(search, text);
  if (mode === "graph") return graph(search, relationIn(text) ?? guessedRelation(text));
  if (mode !== "auto") return rankedPassages(search, mode);

  if (shape.kind === "relation") return orElse(await graph(search, shape.relation), () => rankedPassages(search, mode));
  const isExact = shape.kind === "literal" || (await (shape.kind === "word" ? isDefined : isMessage)(search, text));
  const inexact = async (): Promise<Routed> =>
    orElse({ route: "exact", ...foundOf(await messagePassages(search, text)) }, () => rankedPassages(search, mode));
  const found = await (isExact
    ? orElse(await exact(search, text), inexact)
    : orElse(await inexact(), () => exact(search, text)));
  if (found.route !== "exact" || !text.includes(" ")) return found;
  const passages = [...found.passages];
  const { usesOfHolders } = await import("./raised.ts");
  return { route: "exact", ...foundOf([...passages, ...(await usesOfHolders(search, passages))]) };
}

export async function stackPassages(search: Search): Promise<Passage[]> {
  return search.frames.length > 0 ? (await import("../stack/locate.ts")).framePassages(search) : [];
}

async function orElse(first: Routed, second: () => Promise<Routed>): Promise<Routed> {
  const fallback = first.total === 0 ? await second() : undefined;
  return fallback?.total ? fallback : first;
}

async function exact(search: Search, text: string): Promise<Routed> {
  return { route: "exact", ...foundOf(await exactPassages(search, text)) };
}

async function graph(search: Search, relation: Relation | undefined): Promise<Routed> {
  const { relatedPassages } = await import("./graph.ts");
  return { route: "graph", ...foundOf(relation ? await relatedPassages(search, relation) : []) };
}
