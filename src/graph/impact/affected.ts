import { compareCodePoints } from "../../base/text.ts";
import type { Project } from "../../workspace/project.ts";

export type Reason =
  "project" | "caller" | "implementor" | "reference" | "endpoint" | "importer" | "test" | "co-change";

export interface ImpactRow {
  project: Project;
  file: string;
  reason: Reason;
  depth: number;
  evidence: string;
  /** It names something that is gone. */
  isBroken?: boolean;
}

/** From the most telling. */
const STRENGTH: Reason[] = ["caller", "implementor", "reference", "endpoint", "importer"];

/** The files that a change reaches, each once: at its least depth, and there for the most telling reason. */
export class Affected {
  private readonly byFile = new Map<string, ImpactRow>();

  add(row: ImpactRow): void {
    const key = `${row.project.path}/${row.file}`;
    const known = this.byFile.get(key);
    if (!known || compareReach(row, known) < 0) this.byFile.set(key, row);
  }

  /** Nearest first. Within a depth, `home` comes before other projects. */
  rows(home: Project): ImpactRow[] {
    const isAway = ({ project }: ImpactRow): number => Number(project.path !== home.path);
    return [...this.byFile.values()].sort(
      (a, b) =>
        compareReach(a, b) ||
        isAway(a) - isAway(b) ||
        compareCodePoints(a.project.label, b.project.label) ||
        compareCodePoints(a.file, b.file),
    );
  }
}

function compareReach(a: ImpactRow, b: ImpactRow): number {
  return (
    a.depth - b.depth ||
    Number(!a.isBroken) - Number(!b.isBroken) ||
    STRENGTH.indexOf(a.reason) - STRENGTH.indexOf(b.reason)
  );
}
