import type { Stats } from "node:fs";
import { reasonOf } from "../base/errors.ts";
import { readRegularFile } from "../base/files.ts";
import type { Job } from "../base/job.ts";
import { isUnchanged, type Stamp, stampOf } from "../base/stamp.ts";
import { decodeText } from "../base/text.ts";
import { IgnoreRules } from "../workspace/ignore-rules.ts";

/** A walk of a project's folders. It keeps its omissions, which matter only to a call that is about that project. */
export interface Reading {
  job: Job;
  omit(sentence: string): void;
}

/** The rules of one ignore file, and the project-relative folder they apply in: empty, or ending in `/`. */
export interface ScopedRules {
  rules: IgnoreRules;
  prefix: string;
}

/** The ignore files in force in a folder, each list from the highest precedence down. Replaced, never changed. */
export interface RuleChain {
  /** `.indexignore`, `.rgignore` and `.ignore`: the user's word, which overrides git's both ways. */
  readonly user: readonly (readonly ScopedRules[])[];
  /** `.gitignore` files, then `info/exclude` and the global excludes. */
  readonly git: readonly ScopedRules[];
}

/** True for ignored, false for re-included, undefined when no rule speaks. */
export function verdictOf(chain: readonly ScopedRules[], path: string, isDirectory: boolean): boolean | undefined {
  for (const { rules, prefix } of chain) {
    const verdict = rules.verdict(path.slice(prefix.length), isDirectory);
    if (verdict !== undefined) return verdict;
  }
  return undefined;
}

/** One ignore file, reread when it changes. `rules` keeps its identity for as long as the text is the same. */
export class RuleFile {
  rules: IgnoreRules | undefined;
  private stamp: Stamp | undefined;
  private source = "";

  constructor(
    private readonly absolute: string,
    /** How to name it in `partial`. */
    private readonly shownAs: string,
  ) {}

  refresh({ job, omit }: Reading, ignoreCase: boolean): IgnoreRules | undefined {
    const stats = job.disk.tryLstat(this.absolute);
    if (isUnchanged(this.stamp, stats) && this.source.startsWith(`${ignoreCase}`)) return this.rules;
    this.stamp = stats && stampOf(stats);
    const text = this.read({ job, omit }, stats);
    if (this.source !== `${ignoreCase}${text}`) this.rules = text ? new IgnoreRules(text, { ignoreCase }) : undefined;
    this.source = `${ignoreCase}${text}`;
    return this.rules;
  }

  private read({ job, omit }: Reading, stats: Stats | undefined): string {
    // Like git, take no rules from a link: it could lead anywhere.
    if (!stats?.isFile()) return "";
    try {
      return decodeText(readRegularFile(this.absolute, job.limits.metadata_bytes));
    } catch (error) {
      this.stamp = undefined;
      omit(`${this.shownAs} could not be read (${reasonOf(error)}), so its rules were not applied.`);
      return "";
    }
  }
}
