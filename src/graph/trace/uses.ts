// Callers and references: the mentions that lead to a symbol.
import { counted, firstFew } from "../../base/text.ts";
import type { ExprId, Mention } from "../../languages/shared/usage-form.ts";
import { roleOf } from "../../syntax/file-role.ts";
import type { Project } from "../../workspace/project.ts";
import { CompiledUses } from "./compiled.ts";
import { type Confidence, entitiesOf, keyOf, type Link, type Target, type Tracing } from "./link.ts";
import { filesMentioning, type Match, matchesOf, projectsSeeing } from "./reach.ts";
import { passesReceiver, takes } from "./resolve/arguments.ts";
import { dispatchedAt, isOwnName, mayBeLost } from "./resolve/dispatch.ts";
import { constructorsOf } from "./resolve/members.ts";
import { mayRun, membersNamed, overrides, ownerOf } from "./resolve/overriding.ts";
import { methodByReceiverName } from "./resolve/receiver-name.ts";
import { verdictOn } from "./resolve/referents.ts";
import { type Entity, isMember, type SourceFile } from "./resolve/source-file.ts";
import { reportUnparsed, wordMatches } from "./text.ts";

interface Site {
  file: SourceFile;
  id: ExprId;
}

/** A mention, and what it says about the symbol. */
export interface Finding extends Site {
  confidence?: Confidence;
  /** The overridden method that it names. */
  through?: Entity;
  /** It names the symbol itself, going by types alone, and not from an override. */
  isBound?: boolean;
  /** An object that could not be followed to it may have the override. */
  isPossible?: boolean;
  /** It names an override of the symbol, and so is no use of the symbol itself. */
  isOfOverride?: boolean;
}

/** Words that call a constructor without naming its class. */
const CONSTRUCTOR_WORDS = ["super", "this", "cls"];

export async function callersOf(tracing: Tracing, target: Target): Promise<Link[]> {
  return linksOf(await findUses(tracing, target, await projectsSeeing(tracing, target.project), true));
}

/** Resolved mentions, and as guesses every other line that has the word. Those of its namesakes are only listed, not counted. */
export async function referencesTo(tracing: Tracing, target: Target): Promise<Link[]> {
  const projects = await projectsSeeing(tracing, target.project);
  const findings = await findUses(tracing, target, projects, false);
  const links = linksOf(findings);
  if (!tracing.isFirstStep) return links;
  const { job, workspace, program } = tracing;
  const { shortName } = target.definitions[0];
  const matches = await wordMatches(job, workspace, projects, shortName, { hidden: tracing.guesses });
  if (tracing.guesses) {
    const own = new Set(target.definitions.map(({ line }) => keyOf({ ...target, line })));
    return [...links, ...matches.filter((match) => !own.has(keyOf(match)))];
  }
  const judged = new Set(findings.map(linkAt).map(keyOf));
  const unjudged = await program.settle(job, matches, (match) => {
    const { project, path, line } = match;
    const definitions = program.definitionsNamed(project, shortName);
    const isDefinition = definitions.some((found) => found.path === path && found.definition.line === line);
    return isDefinition || judged.has(keyOf(match)) ? [] : [match];
  });
  return [...links, ...unjudged];
}

function linkAt({ file, id, confidence = "name" }: Finding): Link {
  return { project: file.project, path: file.path, line: (file.expr(id) as Mention)[2], confidence };
}

function linksOf(findings: Finding[]): Link[] {
  return findings.filter(({ confidence }) => confidence).map(linkAt);
}

async function findUses(tracing: Tracing, target: Target, projects: Project[], callsOnly: boolean): Promise<Finding[]> {
  const { job, program } = tracing;
  const entities = await program.settle(job, [target, ...(target.namesakes ?? [])], (each) =>
    entitiesOf(program, each),
  );
  const compiled = await CompiledUses.of(tracing, target);
  const matches = distinct([
    ...(await matchesOf(tracing, projects, entities)),
    ...(await constructions(tracing, projects, entities)),
    ...((await compiled?.matches(tracing)) ?? []),
  ]);
  const isRead = entities.some(({ isGetter }) => isGetter);
  const sites = matches.flatMap(({ file, name }) =>
    file
      .mentionsOf(name)
      .flatMap((id) => (!callsOnly || isRead || file.callOf(id) !== undefined ? [{ file, id }] : [])),
  );
  const sought = new Sought(entities);
  const findings = await program.settle(job, sites, (site) => {
    const finding = examine(site, sought);
    if (finding.through) Object.assign(finding, tracing.dispatch ? { confidence: "likely" } : dispatchOf(site, sought));
    if (!finding.through && finding.confidence === "name") finding.isPossible = mayBeDuckTyped(site, sought);
    if (tracing.isFirstStep && callsOnly && !finding.confidence) finding.isOfOverride = namesOverride(site, sought);
    return [compiled?.correct(finding) ?? finding];
  });
  for (const finding of onlyWaysIn(findings)) finding.confidence = "likely";
  if (tracing.isFirstStep) {
    reportOverrides(tracing, findings);
    await reportUnparsed(tracing, matches);
  }
  return findings;
}

function distinct(matches: Match[]): Match[] {
  const names = new Map<SourceFile, Set<string>>();
  for (const { file, name } of matches) names.getOrInsertComputed(file, () => new Set()).add(name);
  return [...names].flatMap(([file, known]) => [...known].map((name) => ({ file, name })));
}

/** A constructor is called by the name of its class, or of a class that inherits it. */
async function constructions(tracing: Tracing, projects: Project[], entities: Entity[]): Promise<Match[]> {
  const { job, program } = tracing;
  const types = await program.settle(job, entities, (entity) =>
    [(entity.isConstructor && ownerOf(entity)) || []].flat(),
  );
  const [type] = types;
  if (!type) return [];
  const named = await matchesOf(tracing, projects, types);
  const unnamed = named.flatMap(({ file }) => CONSTRUCTOR_WORDS.map((name) => ({ file, name })));
  if (type.file.rules.isTyped) return [...named, ...unnamed];
  const heirs = await program.settle(job, named, ({ file }) =>
    file.entities
      .filter(({ kind, name }) => kind === "type" && name !== "")
      .filter((heir) => inheritsConstructor(heir, entities)),
  );
  const inherited: Match[] = [];
  for (const heir of new Set(heirs)) {
    const files = await filesMentioning(tracing, projects, heir.name, heir.file);
    inherited.push(...files.map((file) => ({ file, name: heir.name })));
  }
  return [...named, ...unnamed, ...inherited];
}

function inheritsConstructor(type: Entity, constructors: Entity[]): boolean {
  return constructorsOf({ kind: "instance", type, args: [] }).some((found) => constructors.includes(found));
}

/** The declarations whose uses are sought. */
class Sought {
  readonly entities: ReadonlySet<Entity>;
  private readonly overridden = new Map<Entity, boolean>();

  constructor(entities: Entity[]) {
    this.entities = new Set(entities);
  }

  override(method: Entity): boolean {
    return this.overridden.getOrInsertComputed(method, () =>
      this.entities.values().some((own) => overrides(own, method)),
    );
  }
}

function examine(site: Site, sought: Sought): Finding {
  const { entities } = sought;
  const { file, id } = site;
  const { referents, isOpen } = verdictOn(file, id);
  const direct = referents.find(({ entity }) => entities.has(entity));
  if (direct) {
    const isSettled = direct.rivals?.every((rival) => entities.has(rival)) ?? true;
    return {
      ...site,
      confidence: isSettled ? direct.confidence : "name",
      isBound: !direct.isReached && !isThroughSuper(site),
    };
  }
  const through = referents.find(({ entity, isReached }) => !isReached && sought.override(entity))?.entity;
  const isPossible = (): boolean =>
    !file.rules.dispatchesWidely || entities.values().some((own) => mayRun(file, id, own));
  if (through && !isThroughSuper(site) && isPossible()) {
    return { ...site, through, confidence: isOnlyImplementation(through, entities, file) ? "likely" : "name" };
  }
  return isOpen && entities.values().some((entity) => couldBe(site, entity)) ? { ...site, confidence: "name" } : site;
}

function namesOverride({ file, id }: Site, { entities }: Sought): boolean {
  const isOverride = (other: Entity): boolean =>
    entities.values().some((own) => isMember(own) && overrides(other, own));
  return !isThroughSuper({ file, id }) && verdictOn(file, id).referents.some(({ entity }) => isOverride(entity));
}

/** What the objects that reach a call of the base method say about one of the overrides. */
function dispatchOf({ file, id }: Site, { entities }: Sought): Partial<Finding> {
  if (!file.rules.dispatchesWidely) return {};
  const dispatch = dispatchedAt(file, id);
  if (dispatch.methods.some((method) => entities.has(method))) return { confidence: "likely" };
  return { isPossible: entities.values().some((own) => mayBeLost(dispatch, own)) };
}

/** Classes may share a method without a base that declares it. Nothing then binds a call that may be on any of them. */
function mayBeDuckTyped({ file, id }: Site, { entities }: Sought): boolean {
  const call = file.expr(file.callOf(id));
  if (!file.rules.dispatchesWidely || call?.[0] !== "call" || roleOf(file.path) === "test" || !isOwnName(file, id))
    return false;
  if (methodByReceiverName(file, file.expr(id) as Mention, call).some((other) => !entities.has(other))) return false;
  const dispatch = dispatchedAt(file, id);
  return entities
    .values()
    .some((own) => isMember(own) && !own.isStatic && takes(own, call[2]) && mayBeLost(dispatch, own));
}

/**
 * A call that merely may run an override is a guess, as in typed languages. But an override that nothing calls by its own
 * class is there for such calls. Those in tests come last, since a test has one class in mind, and seldom this one.
 * A call that not even a base binds is the last resort, for a method whose objects reach no call outside tests.
 */
function onlyWaysIn(findings: Finding[]): Finding[] {
  if (findings.some(({ isBound }) => isBound)) return [];
  const isInSource = ({ file }: Finding): boolean => roleOf(file.path) !== "test";
  const isReached = findings.some((finding) => finding.confidence === "likely" && isInSource(finding));
  const possible = findings.filter(
    ({ isPossible, confidence, through }) => isPossible && confidence === "name" && (through || !isReached),
  );
  const inSource = possible.filter(isInSource);
  return inSource.length > 0 || findings.some(({ confidence }) => confidence === "likely") ? inSource : possible;
}

function isThroughSuper({ file, id }: Site): boolean {
  const mention = file.expr(id) as Mention;
  return mention[0] === "member" && file.expr(mention[4])?.[0] === "super";
}

function implementationsOf(method: Entity): Entity[] {
  return membersNamed(method).filter((other) => !other.isAbstract && overrides(other, method));
}

/** A test's double is no rival at a call outside the tests. */
function isOnlyImplementation(method: Entity, entities: ReadonlySet<Entity>, caller: SourceFile): boolean {
  // An overload's signature has no body either, but one follows it.
  const isWritten = ({ isAbstract }: Entity): boolean => !isAbstract;
  const { file, scope, name } = method;
  if (!method.isAbstract || (!file.rules.overloads && file.declaredIn(scope, name).some(isWritten))) return false;
  const isTest = ({ path }: SourceFile): boolean => roleOf(path) === "test";
  const skipsDoubles = !isTest(caller) && entities.values().some(({ file }) => !isTest(file));
  return method.file.program
    .once(implementationsOf, method)
    .every((other) => entities.has(other) || (skipsDoubles && isTest(other.file)));
}

/** Whether a mention that could not be bound has the name and the shape of a use of this declaration. */
function couldBe({ file, id }: Site, entity: Entity): boolean {
  const [op, name] = file.expr(id) as Mention;
  const call = file.expr(file.callOf(id));
  const { rules } = file;
  if (name !== entity.name || (op === "name" && isMember(entity) && !rules.impliesReceiver)) return false;
  const isInFunction = !["module", "members"].includes(entity.file.scope(entity.scope)?.kind ?? "");
  if (
    isInFunction ||
    (op === "member" && !isMember(entity) && entity.receiver === undefined && rules.isTyped && !rules.hasTraits)
  )
    return false;
  return (
    !rules.isTyped ||
    rules.hasTraits === true ||
    call?.[0] !== "call" ||
    takes(entity, call[2], { isExtension: op === "member" && passesReceiver(entity) })
  );
}

function reportOverrides({ job, tests = true }: Tracing, findings: Finding[]): void {
  const dispatched = findings.filter(
    ({ through, confidence, file }) => through && confidence === "name" && (tests || roleOf(file.path) !== "test"),
  );
  for (const [method, calls] of Map.groupBy(dispatched, ({ through }) => through as Entity)) {
    const owner = method.file.entity(method.file.scope(method.scope)?.owner)?.name;
    job.omit(
      `${counted(calls.length, "use")} of ${owner ? `${owner}.` : ""}${method.name} (${method.file.path}:${method.line}) may reach this override; they count as unresolved.`,
    );
  }
  const direct = findings
    .filter(({ isOfOverride, confidence, file }) => isOfOverride && !confidence && roleOf(file.path) !== "test")
    .map(linkAt)
    .map(({ path, line }) => `${path}:${line}`);
  if (direct.length > 0) job.omit(`An override of it is called directly at ${firstFew([...new Set(direct)].sort())}.`);
}
