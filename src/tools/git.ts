import * as z from "zod";
import { type Arguments, defineTool } from "./framework/define.ts";
import { cursor, limit, maxTokens, relativePath, selector } from "./framework/parameters.ts";
import { type GitData, renderGit } from "./git/render.ts";

export const GIT_ACTIONS = ["status", "log", "diff", "show", "blame", "refs", "api"] as const;

const input = {
  ...selector,
  action: z.enum(GIT_ACTIONS).describe("What to ask"),
  revision: z.string().optional().describe("Such as HEAD~2, v1.2, a..b, a...b"),
  relative_path: relativePath.optional().describe("Only this path; show gives its whole text"),
  staged: z.boolean().default(false).describe("diff: the index"),
  since: z.string().optional().describe("log: a date, or 7d"),
  until: z.string().optional().describe("log: the same"),
  query: z.string().optional().describe("Regex on message or ref"),
  author: z.string().optional().describe("Regex, or me"),
  changed: z.string().optional().describe("log -S: text added or removed"),
  follow: z.boolean().default(false).describe("log: through renames"),
  symbol: z.string().optional().describe("log: of this definition"),
  sort: z.enum(["name", "date"]).optional().describe("refs: date is newest first"),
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
  description:
    "Git status and log (also across projects), diff, show, blame, refs; api lists changed exports. A searched log names first releases.",
  input,
  lean: { omits: ["context_lines", "max_tokens", "group", "until", "staged"] },
  reference: `\`status\`, \`log\`, \`blame\`, \`refs\` and \`api\` give a list. Its fields are \`status, path\`; \`sha, date, author, subject\`;
\`start, end, sha, date, author, subject\`; \`name, sha, date\`; and \`change, file, kind, name, before, after\`. With \`group\` or
\`scope\`, \`status\` and \`log\` start with \`project\`. \`diff\` and \`show\` give \`{text, truncated, next_cursor}\`, whose pages
join to the exact text. See [Git](git.md).`,
  async run(call, args): Promise<GitData> {
    const { answer } = await import("./git/actions.ts");
    return answer(call, args);
  },
  render: (data, { action }, isUnfinished) => renderGit(data, action, isUnfinished),
});
