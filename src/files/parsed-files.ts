import { reasonOf } from "../base/errors.ts";
import { isUnchanged, type Stamp, stampOf } from "../base/stamp.ts";
import { StatCache } from "../base/stat-cache.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** Neither field is set when there is no such file. The same object is returned until the file changes. */
export interface Parsed<Value> {
  readonly value?: Value;
  /** Why it could not be read or parsed. */
  readonly problem?: string;
}

type Parser<Value> = (text: string, path: string) => Value;

/** Small files such as manifests, read through the gate and parsed once. A later read costs one `stat`. */
export class ParsedFiles {
  private readonly byParser = new Map<Parser<unknown>, Map<string, Parsed<unknown> & { stamp?: Stamp }>>();

  constructor(private readonly workspace: Workspace) {}

  read<Value>(project: Project, path: string, parse: Parser<Value>, disk = new StatCache()): Parsed<Value> {
    const known = this.byParser.getOrInsertComputed(parse, () => new Map());
    const absolute = `${project.path}/${path}`;
    const stats = disk.tryStat(absolute);
    const before = known.get(absolute);
    if (before && isUnchanged(before.stamp, stats)) return before as Parsed<Value>;
    const parsed = stats ? { stamp: stampOf(stats), ...this.parse(project, path, parse) } : {};
    known.set(absolute, parsed);
    return parsed;
  }

  private parse<Value>(project: Project, path: string, parse: Parser<Value>): Parsed<Value> {
    const { gate, config } = this.workspace;
    try {
      return { value: parse(gate.readText(project, path, config.limits.metadata_bytes), path) };
    } catch (error) {
      return { problem: reasonOf(error).split("\n")[0] };
    }
  }
}
