import { nearestTo, stemOf } from "../../base/folders.ts";
import type { Job } from "../../base/job.ts";
import { fileNameOf, folderOf } from "../../base/paths.ts";
import { languageOf } from "../../languages/index.ts";
import { roleOf } from "../../syntax/file-role.ts";
import type { Modules } from "../modules/modules.ts";
import type { ImpactRow } from "./affected.ts";

const TEST_AFFIX = /^test_|[._-](?:tests?|spec)$|(?<=[a-z\d])(?:Tests?|Spec)$/;
/** These say nothing of what a file is about. */
const GENERIC_STEM = /^(?:index|main|mod|lib|__init__)$/;

/** Of several files with one name, a test is about those in a folder named like its own, and then the nearest. */
function subjectsOf(test: string, namesakes: string[]): string[] {
  const mirrored = namesakes.filter((path) => fileNameOf(folderOf(path)) === fileNameOf(folderOf(test)));
  return nearestTo(test, mirrored.length > 0 ? mirrored : namesakes, folderOf);
}

/** The tests that go with changed files though no link may show it: the files themselves, and those named after them. */
export async function testsBeside(job: Job, modules: Modules, paths: string[]): Promise<ImpactRow[]> {
  const { project, layout, index } = modules;
  const row = (file: string, depth: number, evidence: string): ImpactRow => ({
    project,
    file,
    reason: "test",
    depth,
    evidence,
  });
  const [bySubject, sources] = [new Map<string, string[]>(), new Map<string, string[]>()];
  for (const path of layout.paths) {
    const stem = stemOf(path);
    if (TEST_AFFIX.test(stem) && modules.understands(path))
      bySubject.getOrInsert(stem.replace(TEST_AFFIX, ""), []).push(path);
    if (languageOf(path) && roleOf(path) === "source") sources.getOrInsert(stem, []).push(path);
    await job.yieldIfDue();
  }
  const testsOf = (path: string): ImpactRow[] => {
    if (!modules.understands(path)) return [];
    if (roleOf(path) === "test") return layout.has(path) ? [row(path, 0, "it changes itself")] : [];
    const stem = stemOf(path);
    const inline = index
      .factsOf(path)
      ?.definitions.find(({ kind, shortName }) => kind === "module" && /^tests?$/.test(shortName));
    const isAbout = (test: string): boolean => subjectsOf(test, sources.get(stem) ?? [path]).includes(path);
    const named = GENERIC_STEM.test(stem) ? [] : (bySubject.get(stem) ?? []).filter(isAbout);
    return [
      ...(inline ? [row(path, 0, `line ${inline.line} starts its own tests`)] : []),
      ...named.map((test) => row(test, 1, `named after ${path}`)),
    ];
  };
  const rows: ImpactRow[][] = [];
  for (const path of paths) {
    if (rows.length > 0 && job.isOutOfGrace) {
      job.omitUnfinished("Time ran out before the tests of every changed file were looked for by name.");
      break;
    }
    rows.push(testsOf(path));
    await job.yieldIfDue();
  }
  return rows.flat();
}
