import type { Job } from "../base/job.ts";
import { fileNameOf } from "../base/paths.ts";
import { firstFrom } from "../files/snapshot.ts";
import type { Content } from "../index/content.ts";
import type { FileTable } from "../index/file-table.ts";
import type { IndexView } from "../index/index-view.ts";
import type { Postings } from "../index/postings.ts";
import type { ProjectIndex } from "../index/project-index.ts";
import { type FileRole, roleOf } from "../syntax/file-role.ts";
import { termSetOf } from "../syntax/term-scanner.ts";
import { wordsOf } from "../syntax/terms.ts";
import type { Project } from "../workspace/project.ts";

/** What a path says of its file. */
interface PathTraits {
  role: FileRole;
  nameTerms: ReadonlySet<number>;
  nameWords: number;
  folderTerms: ReadonlySet<number>;
}

/** An indexed file, as ranking sees it. */
export interface Document extends PathTraits {
  project: Project;
  path: string;
  /** The project and the file name without any mark of a test, which a file shares with its tests. */
  subject: string;
  content: Content;
  postings: Postings;
  /** From 0 for a file that nothing imports, to 1. */
  imported: number;
  /** The terms of its annotation. */
  noteTerms?: ReadonlySet<number>;
}

/** A file of one of these names speaks for its folder. */
const FOLDER_FILE = /^(?:index|mod|lib|init|__init__|readme)$/i;

function traitsOf(path: string): PathTraits {
  const folders = path.split("/").slice(0, -1);
  const stem = fileNameOf(path).replace(/(?<=.)(?:\.d)?\.[^.]*$/, "");
  const name = FOLDER_FILE.test(stem) && folders.length > 0 ? (folders.pop() as string) : stem;
  return {
    role: roleOf(path),
    nameTerms: termSetOf(name),
    nameWords: wordsOf(name).length,
    folderTerms: termSetOf(folders.join("/")),
  };
}

/** `cart.go`, `cart_test.go`, `test_cart.py`, `CartTest.java` and `cart.spec.ts` all give `cart`. */
export function subjectOf(path: string): string {
  return fileNameOf(path)
    .replace(/(?<=.)\..*/, "")
    .replace(/^(?:test|spec)_|[_-](?:tests?|spec)$|(?:Tests?|Spec|Suite)$/, "")
    .toLowerCase();
}

/** What to show of a file that matches as a whole: its first definition, else its first lines. */
export function openingChunkOf({ postings }: Document): number | undefined {
  const chunks = Array.from({ length: postings.chunkCount }, (_, at) => at).filter((at) => !postings.isPreamble(at));
  return chunks.find((index) => postings.chunk(index).declares) ?? chunks[0];
}

interface Source {
  job: Job;
  project: Project;
  table: FileTable;
  /** Whether the postings stay in memory. Those of a shortlist would pile up from call to call. */
  isKept: boolean;
}

/** The files that have chunks. */
function documentsOf(
  { job, project, table, isKept }: Source,
  contents: Iterable<[string, Content]>,
  importers?: ReadonlyMap<string, number>,
): Document[] {
  const most = Math.log1p(importers?.values().reduce((a, b) => Math.max(a, b), 1) ?? 1);
  return [...contents].flatMap(([path, content]) => {
    if (!content.chunks?.chunkCount) return [];
    const postings = table.postingsOf(path, content, { isKept });
    if (!postings) job.omitUnfinished(`${project.label}: part of the index was lost. Call again for a full ranking.`);
    const imported = Math.log1p(importers?.get(path) ?? 0) / most;
    return postings
      ? [
          {
            project,
            path,
            subject: `${project.path}/${subjectOf(path)}`,
            content,
            postings,
            imported,
            ...traitsOf(path),
          },
        ]
      : [];
  });
}

interface Kept {
  index: ProjectIndex;
  importers: ReadonlyMap<string, number> | undefined;
  documents: readonly Document[];
}

/** By the index's file table, so that they are released with it. */
const kept = new WeakMap<object, Kept>();

/** The documents of a whole project. After an edit, only those of the edited files are made again. */
export function documentsOfIndex(job: Job, index: ProjectIndex, importers: Kept["importers"]): readonly Document[] {
  const source: Source = { job, project: index.project, table: index.owner, isKept: true };
  const before = kept.get(index.owner);
  const isReusable = before && before.importers === importers && before.index.project === index.project;
  const changes = isReusable ? index.changesSince(before.index) : [];
  if (isReusable && changes.length === 0) return before.documents;
  const documents = isReusable ? [...before.documents] : documentsOf(source, index.entries(), importers);
  for (const { path } of changes) {
    const at = firstFrom(documents, path);
    if (documents[at]?.path === path) documents.splice(at, 1);
  }
  const fresh = changes.flatMap(({ path, after }): [string, Content][] => (after ? [[path, after]] : []));
  for (const document of documentsOf(source, fresh, importers))
    documents.splice(firstFrom(documents, document.path), 0, document);
  if (!job.isUnfinished) kept.set(index.owner, { index, importers, documents });
  return documents;
}

/** The documents among the files that a view knows. */
export function documentsIn(job: Job, view: IndexView): Document[] {
  const contents: [string, Content][] = [];
  view.forEach((path, content) => void contents.push([path, content]));
  return documentsOf({ job, project: view.project, table: view.table, isKept: view.isWhole }, contents);
}
