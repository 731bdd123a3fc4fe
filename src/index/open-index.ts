import type { Job } from "../base/job.ts";
import { pathsOf } from "../files/snapshot.ts";
import { languageOf } from "../languages/index.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { sourceFirst } from "./importance.ts";
import type { IndexView } from "./index-view.ts";
import { Indexer } from "./indexer.ts";
import { indexOf, type ProjectIndex } from "./project-index.ts";

/** Fewer files than this are indexed sooner than they are searched and put in order. */
const WORTH_ORDERING = 200;

/** Checks a project against the disk and indexes what changed. What does not finish in time goes on in the background. */
export function updatedView(job: Job, workspace: Workspace, project: Project): Promise<IndexView> {
  return job.once(updatedView, project.path, async () => {
    const indexer = workspace.use(Indexer);
    const view = await indexer.viewOf(job, project);
    await indexer.catchUp(job, [{ view, only: await mostWantedFirst(job, workspace, view) }]);
    if (view.staleCount > 0) {
      const progress = `${view.files.length - view.staleCount} of ${view.files.length} files`;
      job.omitUnfinished(
        `${project.label}: still indexing, ${progress} so far. Call again, or run "project-lens index".`,
        { key: "still indexing", subject: project.label },
      );
      indexer.buildLater(project);
    }
    return view;
  });
}

export async function openIndex(job: Job, workspace: Workspace, project: Project): Promise<ProjectIndex> {
  return indexOf(workspace, await updatedView(job, workspace, project));
}

async function mostWantedFirst(job: Job, workspace: Workspace, view: IndexView): Promise<Set<string> | undefined> {
  const { word } = workspace.use(Indexer).waitOf(job);
  if (!word || view.staleCount < WORTH_ORDERING) return undefined;
  const { candidates, mentions } = await import("./candidates.ts");
  const files = view.staleFiles.filter(({ path }) => languageOf(path));
  const [found] = await candidates(job, workspace, [{ project: view.project, files }], mentions(word));
  return new Set([...sourceFirst([...(found?.counts.keys() ?? [])].sort()), ...sourceFirst(pathsOf(view.staleFiles))]);
}
