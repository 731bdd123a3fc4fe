import { projectInfo } from "../../tools/project-info.ts";
import { toolCommand } from "../tool-command.ts";

export const command = toolCommand({
  tool: projectInfo,
  positionals: ["name"],
  projectParameter: "name",
  examples: ["info billing", "info"],
  present({ name, group, absolute_path, vcs, detected_stack, key_files, readme_snippet }, { out }) {
    out.table(undefined, [
      ["name", name],
      ["group", group],
      ["path", absolute_path],
      ["vcs", vcs?.type ?? null],
      ["remote", vcs?.remote ?? null],
      ["branch", vcs?.branch ?? null],
      ["clean", vcs?.is_clean ?? null],
      ["stack", detected_stack],
      ["key files", key_files],
    ]);
    if (!readme_snippet || !out.isTerminal) return;
    out.line();
    out.text(readme_snippet);
  },
});
