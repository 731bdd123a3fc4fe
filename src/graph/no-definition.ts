// Where else a name may be defined, when no parsed file defines it.
import type { Job } from "../base/job.ts";
import { firstFew } from "../base/text.ts";
import { isDotted, reportSecrets } from "../files/narrowing.ts";
import { searchText } from "../search/text-search.ts";
import type { FoundSymbol } from "../symbols/find.ts";
import { reportDefiningPackages } from "../symbols/in-dependencies.ts";
import { NameQuery } from "../symbols/name-query.ts";
import { isCodeFile, isProse } from "../syntax/file-role.ts";
import { unreadCaches } from "../workspace/installed/installed.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { directOnes, installedPackagesOf } from "./packages/installed.ts";

const MAX_LINES = 200;
/** Beyond this many projects, only those that mention the name have their packages searched. */
const FEW_PROJECTS = 8;

/** Gives the definitions that installed packages have. */
export async function explainNoDefinition(
  job: Job,
  workspace: Workspace,
  { projects, name, isEmpty }: { projects: readonly Project[]; name: string; isEmpty: boolean },
): Promise<FoundSymbol[]> {
  if (job.overdue) return [];
  const sets = projects.map((project) => ({ project, hidden: true }));
  const query = new NameQuery(name).surestWord;
  const { files } = await searchText(job, workspace, {
    query,
    fixedStrings: true,
    word: true,
    sets,
    limit: MAX_LINES,
    isChecked: true,
    reportsBinary: false,
  });
  const unparsed = files.filter(({ path }) => isDotted(path) || !(isCodeFile(path) || isProse(path)));
  const named = unparsed.length > 0 || !isEmpty ? unparsed : files;
  const places = named.map(
    ({ project, path, lines }) => `${projects.length > 1 ? `${project.label} ` : ""}${path}:${lines[0]?.[0]}`,
  );
  const kind = named === unparsed ? "what no parser reads" : "what only mentions it";
  if (places.length > 0) job.omit(`The word stands in ${kind}: ${firstFew(places)}.`);
  if (isEmpty) await reportSecrets(job, workspace, sets, isCodeFile);

  const mentioning = files.map(({ project }) => project);
  const packages: Project[] = [];
  for (const host of new Set([...mentioning, ...(projects.length <= FEW_PROJECTS ? projects : [])])) {
    if (host.host || job.isHalfSpent) continue;
    packages.push(...directOnes(await installedPackagesOf(job, workspace, host)).map(({ project }) => project));
  }
  const installed = await reportDefiningPackages(job, workspace, packages, name);
  // A look-alike says nothing of a name that comes with its package's.
  const isOpen = installed.length === 0 && (isEmpty || /\w(?:\.|::)\w/.test(name));
  const [user] = isOpen ? files.filter(({ path }) => /\.(?:go|rs)$/.test(path)) : [];
  const unread = user && unreadCaches(job, workspace.config, user.project);
  if (unread) job.omit(`A dependency may define it, but ${unread}`);
  return installed;
}
