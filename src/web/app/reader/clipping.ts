import type { ProjectEntry } from "../../protocol.ts";
import { call } from "../api/client.ts";
import { printable } from "../format.ts";
import { fileHref, type LineRange, permalink, rangeText } from "../route.ts";
import { selectedText } from "./selection.ts";
import type { Position } from "./use-position.ts";

interface Excerpt extends LineRange {
  text: string;
  symbol?: string;
}

/** An excerpt on its way to a note or the capture service. */
export interface Clipping extends Excerpt {
  project: ProjectEntry;
  path: string;
  format: string;
}

/** Selected text, else the picked lines, else the symbol being read, else the line being read. */
export function excerptOf(lines: readonly string[], { picked, symbol, reading }: Position): Excerpt {
  const whole = (first: number, last: number): Excerpt => {
    const [start, end] = [Math.min(first, lines.length), Math.min(last, lines.length)];
    return { start, end, text: lines.slice(start - 1, end).join("\n") };
  };
  // Jumping to a symbol picks its first line, which stands for all of it.
  const isOnSymbol = !picked || (picked.start === picked.end && picked.start === symbol?.line);
  if (symbol && isOnSymbol) return selectedText(lines) ?? { ...whole(symbol.line, symbol.end), symbol: symbol.name };
  return selectedText(lines) ?? whole(picked?.start ?? reading, picked?.end ?? reading);
}

export function placeOf(clipping: Clipping): string {
  return printable(`${clipping.path}:${rangeText(clipping)}`);
}

function linkTo({ project, path, start, end }: Clipping): string {
  return permalink(fileHref(project, path, start, end));
}

function asMarkdown(clipping: Clipping, comment: string): string {
  const longestRun = [...clipping.text.matchAll(/`+/g)].reduce((most, [run]) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  const link = `[${placeOf(clipping).replace(/[\\[\]`<]/g, "\\$&")}](${linkTo(clipping)})`;
  const code = `${fence}${clipping.format.replace(/\W/g, "")}\n${clipping.text}\n${fence}`;
  return [comment.trim(), link, code].filter(Boolean).join("\n\n");
}

export async function saveAsNote(clipping: Clipping, title: string, comment: string): Promise<void> {
  const content = asMarkdown(clipping, comment);
  await call("save_note", { project: clipping.project.key, kind: "memory", name: title, content });
}

/** Straight from the browser: the server makes no request of its own, and the token stays here. */
export async function sendToCapture(url: string, clipping: Clipping, title: string, comment: string): Promise<void> {
  const { project, path, start, end, text } = clipping;
  const origin = { source: "project-lens", url: linkTo(clipping), project: project.label, path, start, end };
  const response = await fetch(url, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ title, content: asMarkdown(clipping, comment), text, ...origin }),
  }).catch((cause) => {
    throw new Error(`${url} did not answer, or does not allow requests from ${location.origin}.`, { cause });
  });
  if (!response.ok) throw new Error(`The capture service refused it with status ${response.status}.`);
}
