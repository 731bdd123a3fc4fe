import { reasonOf } from "../base/errors.ts";
import { clip } from "../base/text.ts";
import { keyFilesOf, readmeOf, stackOf } from "../workspace/manifests.ts";
import type { Project } from "../workspace/project.ts";
import { type Call, defineTool } from "./framework/define.ts";
import { project } from "./framework/parameters.ts";

const SNIPPET_LINES = 10;
const SNIPPET_LINE_LENGTH = 500;

export const projectInfo = defineTool({
  name: "project_info",
  toolset: "workspace",
  description: "One project's path, git state, stack and README start.",
  input: { name: project },
  reference: `\`{name, group, absolute_path, vcs, detected_stack, key_files, readme_snippet}\`. \`vcs\` is
\`{type, remote, branch, is_clean}\`, or \`null\` for a root that holds no repository. \`branch\` is \`HEAD\` when detached and
\`null\` before the first commit. \`readme_snippet\` is the README's first ${SNIPPET_LINES} lines, or \`null\`.`,
  async run(call, { name }) {
    const { workspace, job } = call;
    const found = await workspace.registry.resolve(job, name);
    const { VcsFacts } = await import("./framework/vcs-facts.ts");
    const vcs = new VcsFacts(call, found);
    const keyFiles = keyFilesOf(job, workspace.gate, found);
    return {
      name: found.name,
      group: found.group,
      absolute_path: workspace.shownPath(found.path),
      vcs: found.vcs && {
        type: found.vcs,
        remote: await vcs.remote(),
        branch: await vcs.branch(),
        is_clean: await vcs.is_clean(),
      },
      detected_stack: stackOf(keyFiles),
      key_files: keyFiles,
      readme_snippet: readmeSnippet(call, found),
    };
  },
});

function readmeSnippet({ workspace, job }: Call, project: Project): string | null {
  const readme = readmeOf(job, workspace.gate, project);
  if (readme === undefined) return null;
  try {
    const text = workspace.gate.readText(project, readme, job.limits.metadata_bytes);
    return text
      .split("\n", SNIPPET_LINES)
      .map((line) => clip(line, SNIPPET_LINE_LENGTH))
      .join("\n");
  } catch (error) {
    job.omit(reasonOf(error));
    return null;
  }
}
