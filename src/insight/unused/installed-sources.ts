// The source of the libraries that a project has installed, read through the gate and up to a limit.
import { LensError } from "../../base/errors.ts";
import { snapshotOf } from "../../files/snapshot.ts";
import type { LibrarySources } from "../../languages/shared/unused/conventions.ts";
import { installedIn, projectOf } from "../../workspace/installed/installed.ts";
import type { Ecosystem } from "../../workspace/manifest-formats/manifest.ts";
import type { Subject } from "../subject.ts";

const SKIPPED = "The methods of subclasses of installed libraries are not judged";

export class InstalledSources implements LibrarySources {
  isWhole = true;
  private bytes = 0;

  constructor(private readonly subject: Subject) {}

  async *textsOf(ecosystem: Ecosystem, module: string, files: RegExp): AsyncGenerator<string> {
    const { job, workspace, project } = this.subject;
    const found = installedIn(job, workspace.config, project).filter(
      (each) => each.ecosystem === ecosystem && each.aliases?.includes(module),
    );
    // The distributions of one namespace share a folder.
    for (const installed of new Map(found.map((each) => [`${each.path} ${each.only}`, each])).values()) {
      const library = projectOf(workspace.config, project, installed);
      if (!library) return this.skip(`${module} is installed in a folder that is excluded, or outside the roots`);
      const snapshot = await snapshotOf(job, workspace, library);
      if (!snapshot.listing.complete) return this.skip(`${module} could not be listed`);
      for (const { path } of snapshot.files.filter(({ path }) => files.test(path))) {
        if (!this.isWhole) return;
        if (job.overdue) return this.skip("time ran out");
        let text: string;
        try {
          text = workspace.gate.readText(library, path, job.limits.library_source_bytes);
        } catch (error) {
          if (!(error instanceof LensError)) throw error;
          return this.skip(`${library.label} has a file that cannot be read, ${path}`);
        }
        this.bytes += text.length;
        if (this.bytes > job.limits.library_source_bytes) return this.skip("their source is over library_source_bytes");
        yield text;
        await job.yieldIfDue();
      }
    }
  }

  private skip(reason: string): void {
    if (this.isWhole) this.subject.job.omit(`${SKIPPED}: ${reason}.`);
    this.isWhole = false;
  }
}
