import { folderOf, isInside } from "../base/paths.ts";
import { clip } from "../base/text.ts";
import { markdown } from "../languages/markdown/index.ts";
import { type Request, type Section, topRows } from "./section.ts";
import type { Subject } from "./subject.ts";

/** The version of the guidance text. Raise it whenever the text changes. */
const VERSION = 1;

const ADVICE = [
  "The project's own documents, listed above, outrank all of this.",
  "Look for it before you write it: find_symbol and query show what exists. Extend that, and leave no twin.",
  "Follow the code beside yours in naming, errors and tests; the conventions topic has the evidence.",
  "Give each rule one owner, and each module one job. Keep dependencies pointing the way they do now.",
  "Make the smallest change that solves the whole kind of problem, and add no option that nobody uses.",
  "Check input where it enters. Report a failure with its cause and a fix, and never swallow one.",
  "Before changing what others use, run impact, and keep the old callers working.",
  "Add a test that fails without your change, then run the project's own tests and linters.",
];

const AGENT_FILE = /(?:^|\/)(?:AGENTS?|CLAUDE|GEMINI)\.md$/i;
const PROJECT_GUIDE =
  /^(?:(?:\.github|docs?)\/(?:\w+\/)?)?(?:contributing|architecture|design|hacking|develop(?:ment|ers|ing)|style[-_]?(?:guide)?|code[-_]?style|conventions|ai[-_]policy|copilot-instructions)(?:\.(?:md|rst|txt|adoc))?$|^\.(?:cursor|windsurf|cline)rules$|^\.cursor\/rules\//i;
const HEADINGS_LENGTH = 200;

/** The instruction files for agents that apply to the subject. Each covers its own folder and those below it. */
export function guidesOf(subject: Subject): string[] {
  const all = [...subject.allFiles];
  const agentFiles = all.filter((path) => AGENT_FILE.test(path));
  const above = agentFiles.filter((path) => isInside(folderOf(path), subject.under));
  const below = agentFiles.filter((path) => subject.covers(path));
  return [...new Set([...above, ...all.filter((path) => PROJECT_GUIDE.test(path)), ...below])];
}

function headingsOf(text: string): string {
  const headings = markdown.scan?.(text) ?? [];
  return clip(headings.map(({ name }) => name).join("; "), HEADINGS_LENGTH);
}

export async function guidance(subject: Subject, { limit }: Request): Promise<Section[]> {
  const rows = guidesOf(subject).map((path) => [path, headingsOf(subject.text(path))]);
  return [
    ...topRows(subject.job, limit, [{ name: "project documents", fields: ["file", "headings"], rows }]),
    { name: "advice", fields: ["text"], rows: ADVICE.slice(rows.length > 0 ? 0 : 1).map((text) => [text]) },
    { name: "version", fields: ["advice"], rows: [[VERSION]] },
  ];
}
