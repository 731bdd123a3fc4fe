import { LensError } from "../../base/errors.ts";
import type { GitFiles } from "./files.ts";

export interface ConfigEntry {
  /** `section.name` or `section.Subsection.name`; only the subsection keeps its case. */
  key: string;
  /** Null for a name with no `=`, which means true. */
  value: string | null;
}

const BLANKS_AND_COMMENT = /[ \t\r\n]+|[#;][^\n]*/y;
const SECTION = /\[([A-Za-z0-9.-]*)(?:[ \t\r]+"((?:[^"\\\n]|\\[^\n])*)")?\]/y;
const NAME = /([A-Za-z][A-Za-z0-9-]*)[ \t]*(=|\n|$)/y;
const ESCAPES: Record<string, string> = { "\n": "", "": "", t: "\t", b: "\b", n: "\n", "\\": "\\", '"': '"' };

class ConfigParser {
  private at = 0;

  constructor(private readonly text: string) {}

  parse(): ConfigEntry[] {
    const entries: ConfigEntry[] = [];
    let prefix = "";
    while (this.at < this.text.length) {
      if (this.take(BLANKS_AND_COMMENT)) continue;
      const [header, section = "", subsection] = this.take(SECTION) ?? [];
      if (header === "[]") this.fail();
      if (header) {
        prefix = `${section.toLowerCase()}.${subsection === undefined ? "" : `${subsection.replace(/\\(.)/gs, "$1")}.`}`;
        continue;
      }
      const [, name = "", separator] = this.take(NAME) ?? this.fail();
      entries.push({ key: prefix + name.toLowerCase(), value: separator === "=" ? this.value() : null });
    }
    return entries;
  }

  private value(): string {
    let value = "";
    let blanks = "";
    let inQuotes = false;
    for (; this.at < this.text.length && this.text[this.at] !== "\n"; this.at++) {
      const char = this.text.charAt(this.at);
      if (!inQuotes && (char === "#" || char === ";")) break;
      if (!inQuotes && " \t\r".includes(char)) {
        if (value !== "") blanks += char;
        continue;
      }
      value += blanks;
      blanks = "";
      if (char === '"') inQuotes = !inQuotes;
      else value += char === "\\" ? (ESCAPES[this.text.charAt(++this.at)] ?? this.fail()) : char;
    }
    return inQuotes ? this.fail() : (value.split("\0", 1)[0] ?? "");
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text);
    if (match) this.at = pattern.lastIndex;
    return match;
  }

  private fail(): never {
    const line = this.text.slice(0, this.at).split("\n").length;
    throw new LensError(`A git config file is malformed at line ${line}; "git config --list" names the file.`);
  }
}

export function parseConfig(text: string): ConfigEntry[] {
  return new ConfigParser(text.replace(/^\ufeff/, "").replaceAll("\r\n", "\n")).parse();
}

/** The entries of one file, without following its includes; none when it is missing. */
export function readConfigFile(files: GitFiles, path: string, maxBytes: number): ConfigEntry[] {
  return files.load(path, { name: "config", maxBytes, parse: (bytes) => parseConfig(bytes.toString()) }) ?? [];
}
