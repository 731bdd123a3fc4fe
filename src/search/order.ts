// The order of a search's files: by role with source first, then by project and path.
import type { Job } from "../base/job.ts";
import { compareCodePoints } from "../base/text.ts";
import type { FileEntry } from "../files/file-tree.ts";
import { type FileSet, filesOf } from "../files/snapshot.ts";
import { mainWorktreesFirst } from "../git/worktree-copies.ts";
import { ROLE_ORDER, roleOrder } from "../index/importance.ts";
import { isVendored } from "../syntax/file-role.ts";
import { isBuildOutput } from "../syntax/skip.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Match, RawMatch } from "./matches.ts";
import type { FileChoice } from "./text-search.ts";

const BATCH_FILES = { first: 32, growth: 8, most: 2048 };
const HEAD_BYTES = 32 * 1024;
/** Build output that carries no mark of its own. */
const GENERATED_PATH =
  /(?:^|\/)(?:_*generated_*\/|dist\/.*\.(?:[cm]?js|d\.[cm]?ts|css)$)|[._](?:min|generated)\.\w+$|\.\w+\.map$/i;

function projectOrder(job: Job, projects: Iterable<Project>): Project[] {
  return mainWorktreesFirst(
    job,
    [...new Set(projects)].sort((a, b) => compareCodePoints(a.label, b.label)),
  );
}

export function bestFirst(job: Job, matches: RawMatch[]): RawMatch[] {
  const places = new Map(
    projectOrder(
      job,
      matches.map(({ file }) => file.project),
    ).map((project, at) => [project, at]),
  );
  return matches
    .map((match) => ({ match, role: roleOrder(match.file.path), place: places.get(match.file.project) as number }))
    .sort((a, b) => a.role - b.role || a.place - b.place || compareCodePoints(a.match.file.path, b.match.file.path))
    .map(({ match }) => match);
}

/** All the chosen files in the order of `bestFirst`. A file's role is worked out only when the batches reach it. */
export async function* batchesBestFirst(job: Job, workspace: Workspace, choice: FileChoice): AsyncGenerator<FileSet[]> {
  const batch = new Map<Project, FileEntry[]>();
  const sets = (): FileSet[] => [...batch].map(([project, files]) => ({ project, files }));
  let [size, room] = [BATCH_FILES.first, BATCH_FILES.first];
  for await (const [project, files] of runsBestFirst(job, workspace, choice)) {
    for (const file of files) {
      batch.getOrInsert(project, []).push(file);
      if (--room > 0) continue;
      yield sets();
      batch.clear();
      size = room = Math.min(size * BATCH_FILES.growth, BATCH_FILES.most);
    }
  }
  if (batch.size > 0) yield sets();
}

/** Each project's source as it is listed, and then the files of the other roles, which were set aside meanwhile. */
async function* runsBestFirst(
  job: Job,
  workspace: Workspace,
  { sets, filter }: FileChoice,
): AsyncGenerator<[Project, Iterable<FileEntry>]> {
  const later = ROLE_ORDER.map(() => new Map<Project, FileEntry[]>());
  const setOf = new Map(sets.map((set) => [set.project, set]));
  for (const project of projectOrder(job, setOf.keys())) {
    const files = await filesOf(job, workspace, setOf.get(project) as FileSet);
    const isSource = (file: FileEntry): boolean => {
      if (filter && !filter(file.path, project)) return false;
      const role = roleOrder(file.path);
      if (role > 0) later[role]?.getOrInsert(project, []).push(file);
      return role === 0;
    };
    yield [project, files.values().filter(isSource)];
  }
  for (const files of later) yield* files;
}

/** Whether a file is generated or vendored. Only its text can tell the first, so `bestFirst` cannot put it last. */
export function isGeneratedOrVendored({ file: { path }, bytes }: Match): boolean {
  return isVendored(path) || GENERATED_PATH.test(path) || isBuildOutput(path, bytes.subarray(0, HEAD_BYTES));
}
