import { counted, firstFew } from "../../base/text.ts";
import { LOADED_BY_PLACE } from "../../graph/deps/roots.ts";
import { modulesOf } from "../../graph/modules/modules.ts";
import { projectGraph } from "../../graph/packages/project-graph.ts";
import { Programs } from "../../graph/trace/resolve/program.ts";
import { Indexer } from "../../index/indexer.ts";
import { openIndex } from "../../index/open-index.ts";
import type { ProjectIndex } from "../../index/project-index.ts";
import { languageById } from "../../languages/index.ts";
import { rulesOf } from "../../languages/shared/resolve/all.ts";
import { blank } from "../../languages/shared/source-text.ts";
import { isCodeFile, isProse, roleOf } from "../../syntax/file-role.ts";
import { type Request, type Row, type Section, topRows } from "../section.ts";
import type { Subject } from "../subject.ts";
import { surfaceOf } from "./surface.ts";
import { reach, type Unit, Uses } from "./uses.ts";

const FIELDS = ["file", "line", "kind", "name", "confidence"];
const STARTS = /^(?:[mM]ain|init|default|__\w+__|urlpatterns|application)$/;
/** Tools read what these files define, whatever it is called. */
const READ_WHOLE =
  /\.d\.[cm]?ts$|\.pyi$|(?:^|\/)(?:settings|conf|config|setup|noxfile|middleware|instrumentation|\+\w+)(?:\/[^/]+)?\.\w+$|\.stories\.\w+$/;
const COMMENT_LINE = /^\s*(?:\/\/(?!go:|export)|\/?\*|#(?!\[)).*|"""[\s\S]*?"""/gm;

/** Whether a name stands in a string, a config file or a part of the code that was not read, where it may be a use. */
function standsOutsideCode(
  subject: Subject,
  index: ProjectIndex,
  uses: Uses,
  { definition: { shortName } }: Unit,
): boolean {
  const word = RegExp.escape(shortName);
  const quoted = new RegExp(
    `["'\`](?:[^"'\`\\s]*[^\\w"'\`\\s/])?${word}(?:[^\\w"'\`\\s/][^"'\`\\s]*)?["'\`]|\\{\\{[^}]*\\b${word}\\b|//(?:go:\\w+|export) .*\\b${word}\\b`,
  );
  const whole = new RegExp(`(?<![\\w$])${word}(?![\\w$])`);
  return index.filesMentioning(shortName).some(({ path }) => {
    const file = index.fileAt(path);
    if (isProse(path) || file?.skipped === "too large" || /lock/.test(path)) return false;
    const read = uses.mentioned.get(path);
    if (!read) return true;
    const lines = subject.text(path).replace(COMMENT_LINE, blank).split("\n");
    return lines.some(
      (code, at) =>
        whole.test(code) && (!read.has(`${at + 1} ${shortName}`) || quoted.test(code.replace(/\bfrom\b.*/, ""))),
    );
  });
}

async function dependentsOf({ job, workspace, project }: Subject): Promise<ProjectIndex[]> {
  const links = (await projectGraph(job, workspace, project)).linksTo(project);
  const others = new Map(links.map(({ from }) => [from.project.path, from.project]));
  others.delete(project.path);
  return Promise.all([...others.values()].map((other) => openIndex(job, workspace, other)));
}

export async function unused(subject: Subject, { limit }: Request): Promise<Section[]> {
  const { job, workspace, project } = subject;
  workspace.use(Indexer).waitLonger(job);
  const modules = await modulesOf(job, workspace, project);
  const { index } = modules;
  const code = [...index.entries()].filter(
    ([path, { summary }]) =>
      (isCodeFile(path) || languageById(summary.language)?.grammar) && roleOf(path) !== "vendored",
  );
  const { true: read = [], false: unread = [] } = Object.groupBy(code, ([, { summary }]) =>
    String(!summary.skipped && languageById(summary.language)?.grammar?.usage !== undefined),
  );
  const uses = new Uses(
    index,
    read.map(([path]) => path),
  );
  await uses.read(job, await workspace.use(Programs).of(job, project), index);
  const dependents = await dependentsOf(subject);
  // With any file unread, what it uses would pass for unused.
  if (job.isUnfinished) return [{ name: "unused", fields: FIELDS, rows: [] }];

  const isJudged = ({ path }: Unit): boolean =>
    roleOf(path) === "source" &&
    !index.fileAt(path)?.isGenerated &&
    !index.fileAt(path)?.hasErrors &&
    !READ_WHOLE.test(path);
  const isRoot = (unit: Unit): boolean => {
    const { path, definition, owner, isHook } = unit;
    if (roleOf(path) === "test") return false;
    const isLoaded =
      definition.exported &&
      (/^(?:export default|module\.exports|exports\.)/.test(definition.signature) ||
        (LOADED_BY_PLACE.test(path) && !owner));
    return (
      !isJudged(unit) ||
      isHook === true ||
      isLoaded ||
      (!owner && STARTS.test(definition.shortName)) ||
      /^[mM]ain$/.test(definition.shortName) ||
      (definition.exported && dependents.some((other) => other.filesMentioning(definition.shortName).length > 0))
    );
  };
  const usedBy = (isTest: boolean): Unit[] =>
    [...uses.ofFiles].flatMap(([path, units]) => ((roleOf(path) === "test") === isTest ? [...units] : []));
  const inProduct = reach([...uses.units.filter(isRoot), ...usedBy(false)]);
  const isPublic = surfaceOf(modules, (path) => subject.text(path));
  const surface = uses.units.filter((unit) => isJudged(unit) && isPublic(unit));
  const inTests = [...uses.units.filter(({ path }) => roleOf(path) === "test"), ...usedBy(true)];
  const offered = reach(surface, new Set(inProduct));
  for (const unit of uses.units) {
    if (isJudged(unit) && !offered.has(unit) && standsOutsideCode(subject, index, uses, unit)) reach([unit], offered);
    await job.yieldIfDue();
  }
  const live = reach(inTests, new Set(offered));
  const usedHere = new Set([
    ...uses.units.flatMap((unit) => [...unit.uses].filter((used) => used !== unit)),
    ...usedBy(true),
    ...usedBy(false),
  ]);

  const rowsOf = (test: (unit: Unit) => boolean): Row[] =>
    uses.units
      .filter((unit) => isJudged(unit) && subject.covers(unit.path) && test(unit) && !(unit.owner && test(unit.owner)))
      .map(({ path, definition: { line, kind, name, exported } }) => {
        const { isTyped, family } = rulesOf(index.fileAt(path)?.language);
        return [
          path,
          line,
          kind,
          name,
          (!exported || family === "javascript") && (kind !== "method" || isTyped) ? "exact" : "likely",
        ];
      });
  const unjudged = [...unread, ...read.filter(([, { summary }]) => summary.hasErrors)]
    .map(([path]) => path)
    .filter((path) => subject.covers(path) && roleOf(path) === "source");
  if (unjudged.length > 0)
    job.omit(
      `${counted(unjudged.length, "file")} could not be judged, for its language or a parse error: ${firstFew(unjudged)}.`,
    );
  job.omit("Fields, overrides, annotated code and names that stand in strings are not judged.");
  return topRows(job, limit, [
    { name: "unused", fields: FIELDS, rows: rowsOf((unit) => !live.has(unit)) },
    { name: "only tests use", fields: FIELDS, rows: rowsOf((unit) => live.has(unit) && !offered.has(unit)) },
    {
      name: "unused exports",
      fields: FIELDS,
      rows: rowsOf((unit) => isPublic(unit) && !inProduct.has(unit) && !usedHere.has(unit)),
    },
  ]);
}
