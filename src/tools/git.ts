import * as z from "zod";
import { type Arguments, defineTool } from "./framework/define.ts";
import { cursor, limit, maxTokens, project, relativePath } from "./framework/parameters.ts";
import { type GitData, renderGit } from "./git/render.ts";

export const GIT_ACTIONS = ["status", "log", "diff", "show", "blame", "refs"] as const;

const input = {
  project,
  action: z.enum(GIT_ACTIONS).describe("What to ask"),
  revision: z.string().optional().describe("Such as HEAD~2, v1.2, a..b, a...b"),
  relative_path: relativePath.optional(),
  staged: z.boolean().default(false).describe("diff: the index"),
  since: z.string().optional().describe("log: a date, or 7d"),
  context_lines: z.int().min(0).default(3).describe("Around each change"),
  offset: z.int().min(1).optional().describe("First line or row"),
  limit: limit.optional().describe("Most lines or rows"),
  max_tokens: maxTokens.optional(),
  cursor,
};

export type GitArguments = Arguments<typeof input>;

export const git = defineTool({
  name: "git",
  toolset: "git",
  description: "A project's git status, log, diff, blame or refs; show gives a commit, or a file at a revision.",
  input,
  lean: { omits: ["context_lines", "max_tokens"] },
  reference: `\`status\`, \`log\`, \`blame\` and \`refs\` give a list. Its fields are \`status, path\`; \`sha, date, author, subject\`;
\`start, end, sha, date, author\`; and \`name, sha\`. \`diff\` and \`show\` give \`{text, truncated, next_cursor}\`, whose pages
join to the exact text. See [Git](git.md).`,
  async run(call, args): Promise<GitData> {
    const { answer } = await import("./git/actions.ts");
    return answer(call, args);
  },
  render: (data, { action }) => renderGit(data, action),
});
