import { LensError } from "../../base/errors.ts";
import { clip, quoted } from "../../base/text.ts";
import type { Engine, Invocation, Outcome } from "./engine.ts";

/** Where a matching line is. ripgrep only locates; the text is read through the gate. */
export interface Spot {
  line: number;
  /** Bytes from the start of the text, as UTF-8 with no BOM, to the line. */
  lineOffset: number;
  /** Bytes from the start of the line to the match. */
  matchOffset: number;
}

export interface Locating extends Pick<Invocation, "input" | "signal"> {
  patterns: readonly string[];
  ignoreCase: boolean;
  /** A match may span lines, and each of them is a spot. */
  multiline?: boolean;
  maxPerFile?: number;
  /** The size of the files, if it is known. */
  bytes?: number;
  /** The spots of one file arrive together, in order. */
  onSpot(path: string, spot: Spot): void;
}

/** A longer search may be stopped part-way, so it prints each hit at once. In a brief one, those writes are most of the work. */
const BRIEF_BYTES = 4 * 1024 * 1024;

const FIXED_ARGS = [
  "--no-config",
  // The files are already chosen, and binary ones are told apart when they are read.
  "--no-ignore",
  "--text",
  "--no-mmap",
  "--crlf",
  "--color=never",
  "--no-heading",
  // Each record is `path NUL line:column:offset:` and a stub in place of the line, which may be any size.
  "--with-filename",
  "--null",
  "--line-number",
  "--column",
  "--byte-offset",
  "--max-columns=1",
];

export async function locate(engine: Engine, request: Locating): Promise<Outcome> {
  const { patterns, ignoreCase, multiline, maxPerFile, bytes = Infinity, input, signal, onSpot } = request;
  let pending: Buffer = Buffer.alloc(0);
  const onOutput = (chunk: Buffer): void => {
    pending = pending.length === 0 ? chunk : Buffer.concat([pending, chunk]);
    let start = 0;
    while (!signal.aborted) {
      const pathEnd = pending.indexOf(0, start);
      const end = pathEnd < 0 ? -1 : pending.indexOf(0x0a, pathEnd);
      if (end < 0) break;
      const [line = 0, column = 1, lineOffset = 0] = pending
        .toString("latin1", pathEnd + 1, end)
        .split(":", 3)
        .map(Number);
      onSpot(pending.toString("utf8", start, pathEnd), { line, lineOffset, matchOffset: column - 1 });
      start = end + 1;
    }
    pending = pending.subarray(start);
  };
  const args = [
    ...FIXED_ARGS,
    bytes < BRIEF_BYTES ? "--block-buffered" : "--line-buffered",
    ignoreCase ? "--ignore-case" : "--case-sensitive",
    ...(multiline ? ["--multiline"] : []),
    ...(maxPerFile === undefined ? [] : [`--max-count=${maxPerFile}`]),
    ...patterns.map((pattern) => `--regexp=${pattern}`),
  ];
  return engine.run({ args, input, signal, onOutput });
}

/** Throws ripgrep's objection to a pattern, if it has one. */
export async function checkPattern(engine: Engine, pattern: string, shownAs: string, multiline = false): Promise<void> {
  const { signal } = new AbortController();
  const run = {
    patterns: [pattern],
    ignoreCase: false,
    multiline,
    bytes: 0,
    input: new Uint8Array(),
    signal,
    onSpot: () => {},
  };
  const { exitCode, stderr } = await locate(engine, run);
  if (exitCode !== 2) return;
  if (!multiline && stderr.includes("--multiline"))
    throw new LensError(`The regex ${quoted(shownAs)} matches a line break; pass \`multiline: true\`.`);
  const reason = /^error: (.*)/m.exec(stderr)?.[1] ?? stderr.replace(/^rg: /, "").split("\n")[0] ?? "";
  throw new LensError(
    `Invalid regex ${quoted(shownAs)}: ${clip(reason, 200)}. Fix it, or use \`fixed_strings: true\` to match it literally.`,
  );
}
