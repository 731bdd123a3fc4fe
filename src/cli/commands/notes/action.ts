import type { ArgsDef } from "citty";
import type { Job } from "../../../base/job.ts";
import type { Project } from "../../../workspace/project.ts";
import { resolveProject } from "../../../workspace/resolve.ts";
import type { Workspace } from "../../../workspace/workspace.ts";
import { type Command, type Invocation, valuesOf } from "../../command.ts";
import { projectArgument } from "../../tool-command.ts";

export interface Context extends Invocation {
  job: Job;
  workspace: Workspace;
  project: Project;
}

/** Defines a notes action that no tool offers. Its project is `-p`, or the one in the current directory. */
export function projectAction(args: ArgsDef, examples: string[], run: (context: Context) => Promise<number>): Command {
  return {
    args: { ...args, project: { type: "string" }, json: { type: "boolean" } },
    examples,
    async run(invocation) {
      const workspace = await invocation.openWorkspace();
      const job = workspace.newJob();
      const name = projectArgument(valuesOf(invocation.flags, "project").at(-1) ?? ".");
      // Access selections are skipped: they restrict MCP clients, and a shell user can open the files anyway.
      const project = resolveProject(name, await workspace.registry.named(job), workspace.config);
      const exitCode = await run({ ...invocation, job, workspace, project });
      for (const note of job.partial) invocation.out.note(note);
      return exitCode;
    },
  };
}
