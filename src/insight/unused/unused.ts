import { counted, firstFew } from "../../base/text.ts";
import { modulesOf } from "../../graph/modules/modules.ts";
import { projectGraph } from "../../graph/packages/project-graph.ts";
import { Programs } from "../../graph/trace/resolve/program.ts";
import { Indexer } from "../../index/indexer.ts";
import { openIndex } from "../../index/open-index.ts";
import type { ProjectIndex } from "../../index/project-index.ts";
import { languageById } from "../../languages/index.ts";
import { rulesOf } from "../../languages/shared/resolve/all.ts";
import { isCodeFile, isVendored, roleOf } from "../../syntax/file-role.ts";
import { type Request, type Row, type Section, topRows } from "../section.ts";
import type { Subject } from "../subject.ts";
import { InstalledSources } from "./installed-sources.ts";
import { OutsideCode } from "./outside-code.ts";
import { Reach, runsCode, type Unit, type User } from "./units.ts";
import { Uses } from "./uses.ts";

const FIELDS = ["file", "line", "kind", "name", "confidence"];
/** With any file unread, what it uses would pass for unused. */
const NO_ROWS: Section[] = [{ name: "unused", fields: FIELDS, rows: [] }];
const STARTS = /^(?:init|__\w+__)$/;
/** Another project's code, copied among the files that a site serves. */
const COPIED_LIBRARY =
  /(?:^|\/)(?:static|public|assets|www(?:root)?)\/(?:.*\/)?(?:libs?|plugins|external)\/|\.bundle\.\w+$/;
/** What is deleted there comes back with the next run of its generator. */
const GENERATED_FOLDER = /(?:^|\/)_*generated_*\//;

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
    ([path, { summary }]) => (isCodeFile(path) || languageById(summary.language)?.grammar) && !isVendored(path),
  );
  const { true: read = [], false: unread = [] } = Object.groupBy(code, ([, { summary }]) =>
    String(!summary.skipped && languageById(summary.language)?.grammar?.usage !== undefined),
  );
  if (job.isUnfinished) return NO_ROWS;
  const uses = new Uses(
    modules,
    read.map(([path]) => path),
    subject,
  );
  await uses.read(job, await workspace.use(Programs).of(job, project), index, new InstalledSources(subject));
  const dependents = await dependentsOf(subject);
  if (job.isUnfinished) return NO_ROWS;

  const isFound = (unit: Unit): boolean => uses.conventionsOf(unit.path).isFoundAtRunTime?.(unit) ?? false;
  const testFiles = new Set(uses.files.keys().filter((path) => roleOf(path) === "test"));
  const isTest = ({ path }: User): boolean => testFiles.has(path);
  const isTestHelper = (unit: Unit): boolean =>
    isTest(unit) && uses.conventionsOf(unit.path).isTestHelper?.(unit) === true && !isFound(unit);
  const canBeJudged = (unit: Unit): boolean =>
    (roleOf(unit.path) === "source" || isTestHelper(unit)) &&
    !index.fileAt(unit.path)?.isGenerated &&
    !index.fileAt(unit.path)?.hasErrors &&
    !GENERATED_FOLDER.test(unit.path) &&
    !COPIED_LIBRARY.test(unit.path) &&
    !uses.conventionsOf(unit.path).isReadByTools(unit);
  const judged = new Set(uses.units.filter(canBeJudged));
  const isJudged = (unit: Unit): boolean => judged.has(unit);
  for (const unit of uses.units) if (unit.owner && isJudged(unit) && isFound(unit)) unit.owner.uses.add(unit);
  const isRoot = (unit: Unit): boolean => {
    const { path, definition, owner, isHook } = unit;
    if (isTest(unit)) return false;
    return (
      !isJudged(unit) ||
      isHook === true ||
      (!owner && definition.exported && uses.conventionsOf(path).isLoadedByPlace(path)) ||
      (!owner && (isFound(unit) || STARTS.test(definition.shortName))) ||
      /^[mM]ain$/.test(definition.shortName) ||
      (definition.exported && dependents.some((other) => other.filesMentioning(definition.shortName).length > 0))
    );
  };
  const files = [...uses.files.values()];
  const starts = files.filter(
    (file) => !isTest(file) && !uses.conventionsOf(file.path).runsOnlyIfImported?.(file.path),
  );
  const withOwners = (units: Unit[]): User[] => units.flatMap((unit) => (unit.owner ? [unit.owner, unit] : [unit]));
  const reach = new Reach().add([...withOwners(uses.units.filter(isRoot)), ...starts]);
  const inProduct = new Set(reach.reached);
  const isPublic = (unit: Unit): boolean => uses.conventionsOf(unit.path).isPublic(unit);
  reach.add(uses.units.filter((unit) => isJudged(unit) && !reach.reached.has(unit) && isPublic(unit)));
  const namedHelpers: Unit[] = [];
  const outside = new OutsideCode(subject, index, uses);
  for (const unit of uses.units) {
    for (const user of isJudged(unit) && !reach.reached.has(unit) ? outside.usersOf(unit) : []) {
      user?.uses.add(unit);
      if (user && !reach.reached.has(user)) continue;
      if (isTest(unit)) namedHelpers.push(unit);
      else reach.add([unit]);
      break;
    }
    await job.yieldIfDue();
  }
  const offered = new Set(reach.reached);
  const tests: Unit[] = [];
  for (const unit of uses.units.filter((unit) => isTest(unit) && !isJudged(unit)))
    if (unit.owner && isJudged(unit.owner)) unit.owner.uses.add(unit);
    else tests.push(unit);
  const live = reach.add([...withOwners(tests), ...namedHelpers, ...files.filter(isTest)]).reached;
  const usedHere = new Set([...uses.units, ...files].flatMap((user) => [...user.uses].filter((used) => used !== user)));

  // Its own file may list it among its exports, which is no use.
  const isNamedElsewhere = (unit: Unit): boolean => outside.usersOf(unit).some((user) => user?.path !== unit.path);
  const idle = new Set<Unit>();
  for (const unit of uses.units.filter((unit) => !inProduct.has(unit) && !usedHere.has(unit))) {
    if (subject.covers(unit.path) && isJudged(unit) && isPublic(unit) && !isNamedElsewhere(unit)) idle.add(unit);
    await job.yieldIfDue();
  }

  const rowsOf = (test: (unit: Unit) => boolean): Row[] =>
    uses.units
      .filter((unit) => isJudged(unit) && subject.covers(unit.path) && test(unit) && !(unit.owner && test(unit.owner)))
      .map(({ path, definition: { line, kind, name, exported, signature } }) => {
        const isSealed = !exported || uses.conventionsOf(path).exportsOnlyToImporters === true;
        const isSure =
          kind === "method" ? rulesOf(index.fileAt(path)?.language).isTyped : !runsCode({ kind, signature });
        return [path, line, kind, name, isSealed && isSure ? "exact" : "likely"];
      });
  const unjudged = [...unread, ...read.filter(([, { summary }]) => summary.hasErrors)]
    .map(([path]) => path)
    .filter((path) => subject.covers(path) && roleOf(path) === "source");
  if (unjudged.length > 0)
    job.omit(
      `${counted(unjudged.length, "file")} could not be judged, for its language or a parse error: ${firstFew(unjudged)}.`,
    );
  job.omit("Fields, overrides, annotated code, names in strings and what a library or tool may call are not judged.");
  return topRows(job, limit, [
    { name: "unused", fields: FIELDS, rows: rowsOf((unit) => !live.has(unit)) },
    {
      name: "only tests use",
      fields: FIELDS,
      rows: rowsOf((unit) => live.has(unit) && !offered.has(unit) && !isTest(unit)),
    },
    { name: "unused exports", fields: FIELDS, rows: rowsOf((unit) => idle.has(unit)) },
  ]);
}
