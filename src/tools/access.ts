import * as z from "zod";
import { LensError } from "../base/errors.ts";
import { resolveProject } from "../workspace/resolve.ts";
import { defineTool } from "./framework/define.ts";

export const access = defineTool({
  name: "access",
  toolset: "workspace",
  description: "A project is unreadable until selected here. Pass on any grant that is returned.",
  input: {
    action: z.enum(["status", "select", "release", "reset"]).describe("What to do"),
    project: z.string().optional().describe("Alias, for select and release"),
  },
  alwaysLoad: true,
  reference: `A list of \`project, selected, expires\`, and over HTTP or \`call\`, a \`grant\` that later calls pass as
\`grant\`. Registered only with \`access: "select"\`; see [Serving a team](serving.md#locked-down-modes).`,
  isEnabled: (config) => config.access === "select",
  async run({ workspace, job, selections }, { action, project }) {
    const projects = await workspace.registry.named(job);
    if (action === "reset") {
      selections.reset();
    } else if (action !== "status") {
      if (project === undefined) throw new LensError(`The parameter "project" is required to ${action} one.`);
      const { label } = resolveProject(project, projects, workspace.config);
      if (action === "select") selections.select(label, job.limits.selection_ms);
      else selections.release(label);
    }
    const { current, grant } = selections;
    const rows = projects.map(({ label }) => {
      const expiry = current.get(label);
      return [label, expiry !== undefined, expiry === undefined ? null : new Date(expiry).toISOString()];
    });
    return { fields: ["project", "selected", "expires"], rows, total: rows.length, truncated: false, grant };
  },
});
