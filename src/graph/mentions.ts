// When the graph finds no link, the text may still have the name. A reply says where, so that it never reads as "unused".
import type { Job } from "../base/job.ts";
import { fileNameOf } from "../base/paths.ts";
import { counted, firstFew } from "../base/text.ts";
import { reportSecrets } from "../files/narrowing.ts";
import type { FileHits } from "../search/hits.ts";
import { searchText } from "../search/text-search.ts";
import { isCodeFile, isProse } from "../syntax/file-role.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { ModuleFile } from "./modules/layout.ts";

const FILES_NAMED = 5;
const MAX_LINES = 500;

interface Mentions {
  word: string;
  /** Its files are named without a project. */
  home?: Project;
  /** Lines that need no mention, such as the definition's own. */
  isKnown(file: FileHits, line: number): boolean;
}

/** Names the files of the workspace, dot-files too, that hold a word. False if there are none. */
export async function reportMentions(
  job: Job,
  workspace: Workspace,
  { word, home, isKnown }: Mentions,
): Promise<boolean> {
  if (word === "" || /[\0\r\n]/.test(word)) return false;
  const listed = await workspace.registry.all(job);
  const projects = home && !listed.some(({ path }) => path === home.path) ? [...listed, home] : listed;
  const sets = projects.map((project) => ({ project, hidden: true }));
  const query = { query: word, fixedStrings: true, word: true, sets, limit: MAX_LINES, isChecked: true };
  const { files, truncated } = await searchText(job, workspace, query);
  const isHome = ({ project }: FileHits): boolean => project.path === home?.path;
  const places = files
    .sort((a, b) => Number(isHome(b)) - Number(isHome(a)) || Number(isProse(a.path)) - Number(isProse(b.path)))
    .flatMap((file) => {
      const [line] = file.lines.find(([line]) => !isKnown(file, line)) ?? [];
      return line ? [`${isHome(file) ? "" : `${file.project.label} `}${file.path}:${line}`] : [];
    });
  if (places.length > 0) {
    const count = `${truncated ? "at least " : ""}${counted(places.length, "file")}`;
    job.omit(
      `The word ${word} stands in ${count}, with no link that could be resolved: ${firstFew(places, FILES_NAMED)}.`,
    );
  }
  await reportSecrets(job, workspace, sets, isCodeFile);
  return places.length > 0 || truncated;
}

/** The same for the name by which a file would be loaded. */
export function reportMentionsOfFile(job: Job, workspace: Workspace, { project, path }: ModuleFile): Promise<boolean> {
  const [folder, stem = ""] = [project.name, ...path.replace(/(?<=[^/])\.[^./]+$/, "").split("/")].slice(-2);
  const word = !isCodeFile(path) ? fileNameOf(path) : /^(?:index|mod|__init__)$/.test(stem) ? (folder as string) : stem;
  const isKnown = (file: FileHits): boolean => file.project.path === project.path && file.path === path;
  return reportMentions(job, workspace, { word, home: project, isKnown });
}
