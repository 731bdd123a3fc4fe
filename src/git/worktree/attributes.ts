import { join } from "node:path";
import { type ByteString, foldCase } from "../../base/byte-string.ts";
import type { Job } from "../../base/job.ts";
import { fileNameOf, folderOf, joinRelative } from "../../base/paths.ts";
import { parsePathPattern, patternLines } from "../../workspace/ignore-rules.ts";
import { compileWildmatch } from "../../workspace/wildmatch.ts";
import { ignoresCase } from "../excludes.ts";
import { isSafePath } from "../paths.ts";
import { unquotePath } from "../quoting.ts";
import type { Repository } from "../repository.ts";
import { systemAttributesPath } from "../storage/config.ts";
import type { FileFormat } from "../storage/files.ts";
import { findEntry } from "../storage/index-file.ts";
import { loadConfiguredFile, loadTrustedFile, loadWorkTreeFile, stagedContent } from "./rule-files.ts";
import { WorkTreeStats } from "./stats.ts";

/** True for `name`, false for `-name`, undefined for `!name`, else the text after `=`. */
export type AttributeValue = boolean | string | undefined;
type Assignment = [name: string, value: AttributeValue];

interface AttributeFile {
  /** Last line first, and likewise each line's assignments, since the last one wins. */
  rules: { anchored: boolean; matches: (text: ByteString) => boolean; assignments: Assignment[] }[];
  macros: Map<string, Assignment[]>;
}

const MAX_LINE_BYTES = 2048;
const MACRO_PREFIX = "[attr]";
const BUILT_IN = parseAttributes(Buffer.from("[attr]binary -diff -merge -text"), false);

function parseAssignment(word: string): Assignment {
  const [name = "", ...value] = word.split("=");
  if (name.startsWith("-") || name.startsWith("!")) return [name.slice(1), name.startsWith("-") ? false : undefined];
  return [name, value.length === 0 ? true : value.join("=")];
}

function parseAttributes(content: Buffer, ignoreCase: boolean): AttributeFile {
  const file: AttributeFile = { rules: [], macros: new Map() };
  for (const line of patternLines(content).filter(({ length }) => length < MAX_LINE_BYTES)) {
    const [, first, rest = ""] = /^[ \t\r]*("(?:[^"\\]|\\.)*"|[^ \t\r]+)(.*)$/s.exec(line) ?? [];
    if (!first || first.startsWith("#")) continue;
    const subject = unquotePath(first);
    const assignments = (rest.match(/[^ \t\r]+/g) ?? []).map(parseAssignment).reverse();
    if (!assignments.every(([name]) => /^[\w.][-\w.]*$/.test(name))) continue;
    const { glob, anchored, directoryOnly } = parsePathPattern(subject);
    if (subject.startsWith(MACRO_PREFIX)) file.macros.set(subject.slice(MACRO_PREFIX.length), assignments);
    else if (!directoryOnly && !subject.startsWith("!")) {
      file.rules.push({ anchored, matches: compileWildmatch(glob, ignoreCase), assignments });
    }
  }
  file.rules.reverse();
  return file;
}

/** An attributes file, and how many leading bytes of a path name its directory. */
type Layer = { file: AttributeFile; baseLength: number };

/** The gitattributes of a work tree, for one job. */
export class Attributes {
  private readonly ignoreCase: boolean;
  private readonly stats: WorkTreeStats;
  private readonly format: FileFormat<AttributeFile>;
  private readonly overrides: Layer[];
  private readonly stacks = new Map<ByteString, Layer[]>();
  private readonly macros: Map<string, Assignment[]>;

  constructor(
    job: Job,
    private readonly repo: Repository,
  ) {
    const ignoreCase = ignoresCase(repo);
    const parse = (bytes: Buffer): AttributeFile => parseAttributes(bytes, ignoreCase);
    const atTop = (file: AttributeFile | undefined): Layer[] => (file ? [{ file, baseLength: 0 }] : []);
    this.ignoreCase = ignoreCase;
    this.stats = new WorkTreeStats(repo);
    this.format = { name: `attributes ${ignoreCase}`, maxBytes: job.limits.metadata_bytes, expansion: 20, parse };
    this.overrides = atTop(repo.files.load(join(repo.commonDir, "info", "attributes"), this.format));
    const global = loadConfiguredFile(repo, "core.attributesfile", "attributes", this.format);
    const systemPath = systemAttributesPath(repo.installation);
    const system = systemPath ? loadTrustedFile(repo, systemPath, this.format) : undefined;
    const top = [this.fileIn(""), global, system, BUILT_IN].flatMap(atTop);
    this.stacks.set("", top);
    this.macros = new Map([...this.overrides, ...top].reverse().flatMap(({ file }) => [...file.macros]));
  }

  of(path: ByteString): Map<string, AttributeValue> {
    const values = new Map<string, AttributeValue>();
    const assign = (assignments: Assignment[]): void => {
      const pending = assignments.toReversed();
      for (let next = pending.pop(); next; next = pending.pop()) {
        const [name, value] = next;
        if (values.has(name)) continue;
        values.set(name, value);
        if (value === true) pending.push(...(this.macros.get(name)?.toReversed() ?? []));
      }
    };
    const subject = this.ignoreCase ? foldCase(path) : path;
    const name = fileNameOf(subject);
    for (const { file, baseLength } of [...this.overrides, ...this.stackOf(folderOf(path))]) {
      const relative = subject.slice(baseLength);
      for (const rule of file.rules) if (rule.matches(rule.anchored ? relative : name)) assign(rule.assignments);
    }
    return values;
  }

  private stackOf(directory: ByteString): Layer[] {
    return this.stacks.getOrInsertComputed(directory, () => {
      const [above, file] = [this.stackOf(folderOf(directory)), this.fileIn(directory)];
      return file ? [{ file, baseLength: directory.length + 1 }, ...above] : above;
    });
  }

  private fileIn(directory: ByteString): AttributeFile | undefined {
    const path = joinRelative(directory, ".gitattributes");
    const onDisk =
      isSafePath(path) && this.stats.isDirectory(directory)
        ? loadWorkTreeFile(this.repo, path, this.format)
        : undefined;
    const staged = onDisk
      ? undefined
      : stagedContent(this.repo, findEntry(this.repo.index.entries, path), this.format.maxBytes);
    return staged ? parseAttributes(staged, this.ignoreCase) : onDisk;
  }
}
