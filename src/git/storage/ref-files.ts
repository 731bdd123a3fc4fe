import { readlinkSync } from "node:fs";
import { join } from "node:path";
import { quoted, splitLines } from "../../base/text.ts";
import { corrupt } from "../errors.ts";
import { attempt, type GitFiles } from "./files.ts";
import { type HashKind, isOid } from "./format.ts";
import type { ReflogEntry, RefStore, RefValue } from "./refs.ts";

/** Refs as loose files and `packed-refs`. */
export class RefFiles implements RefStore {
  constructor(
    private readonly files: GitFiles,
    private readonly directory: string,
    private readonly hash: HashKind,
    private readonly maxBytes: number,
  ) {}

  read(name: string): RefValue | undefined {
    const loose = this.readLoose(name);
    if (loose || !name.startsWith("refs/")) return loose;
    const packed = this.packed();
    const at = packed.indexOf(` ${name}\n`);
    return at < 0 ? undefined : { oid: packed.slice(at - this.hash.bytes * 2, at) };
  }

  list(prefix: string): Map<string, RefValue | undefined> {
    const refs = new Map<string, RefValue | undefined>();
    const packed = this.packed();
    for (let at = packed.indexOf(` ${prefix}`); at >= 0; at = packed.indexOf(` ${prefix}`, at + 1)) {
      refs.set(packed.slice(at + 1, packed.indexOf("\n", at)), { oid: packed.slice(at - this.hash.bytes * 2, at) });
    }
    for (const name of this.looseNames(prefix)) refs.set(name, undefined);
    return refs;
  }

  reflog(name: string): ReflogEntry[] {
    return splitLines(this.files.text(join(this.directory, "logs", name), this.maxBytes) ?? "")
      .map((line) => ({ oid: line.split(" ", 2)[1] ?? "", message: line.split("\t", 2)[1] ?? "" }))
      .filter(({ oid }) => isOid(oid, this.hash))
      .reverse();
  }

  private readLoose(name: string): RefValue | undefined {
    const path = join(this.directory, name);
    // A link is the old form of a symbolic ref; what it points to is never read as a file.
    if (this.files.disk.tryLstat(path)?.isSymbolicLink()) return { target: attempt(path, () => readlinkSync(path)) };
    const found = this.files.locate(path);
    if (!found || found.stats.isDirectory()) return undefined;
    const parse = (bytes: Buffer): RefValue => this.parseLoose(name, bytes.toString());
    return this.files.cache.load(found.realPath, found.stats, {
      name: `ref ${this.hash.name}`,
      maxBytes: this.maxBytes,
      parse,
    });
  }

  private parseLoose(name: string, text: string): RefValue {
    if (text.startsWith("ref:") && !text.includes("\ufffd")) return { target: text.slice("ref:".length).trim() };
    const oid = (text.split(/\s/, 1)[0] ?? "").toLowerCase();
    if (isOid(oid, this.hash)) return { oid };
    throw corrupt(`ref ${quoted(name)}`, "it holds neither a hash nor a name in UTF-8");
  }

  private looseNames(prefix: string): string[] {
    return this.files
      .list(join(this.directory, prefix))
      .flatMap((entry) => (entry.isDirectory() ? this.looseNames(`${prefix}${entry.name}/`) : [prefix + entry.name]));
  }

  /** The checked text of `packed-refs`, without its header. Searching it is far cheaper than parsing it. */
  private packed(): string {
    const parse = (bytes: Buffer): string => {
      const text = bytes.toString().replace(/^#[^\n]*\n/, "");
      const oid = `[0-9a-f]{${this.hash.bytes * 2}}`;
      const badLine = new RegExp(`(?:^|\n)(?!${oid} [^ \n]+\n|\\^${oid}\n|$)`);
      if (badLine.test(text)) throw corrupt("packed-refs", "a line is malformed");
      return text;
    };
    const format = { name: `packed-refs ${this.hash.name}`, maxBytes: this.maxBytes, expansion: 1, parse };
    return this.files.load(join(this.directory, "packed-refs"), format) ?? "";
  }
}
