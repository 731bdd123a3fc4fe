// Where a function is called and a field is assigned, going by declared and local types alone. `flow.ts` starts from these.

import { areAkin } from "../../../languages/shared/resolve/all.ts";
import type { Value } from "../../../languages/shared/resolve/values.ts";
import { type ExprId, type Invocation, isInvocation } from "../../../languages/shared/usage-form.ts";
import { inherits, isA } from "./ancestry.ts";
import { takes } from "./arguments.ts";
import { valueAt } from "./evaluate.ts";
import { constructorsOf } from "./members.ts";
import { meaningsOf } from "./names.ts";
import { mayRun, membersNamed, overrides, ownerOf } from "./overriding.ts";
import type { Entity, SourceFile } from "./source-file.ts";

/** A name that more files hold is not followed, since all of them would have to be analysed. */
const MAX_FILES = 120;

/** A mention that is called. */
export interface CallSite {
  file: SourceFile;
  callee: ExprId;
  /** Only its name and the number of its arguments are known to fit. */
  isUnsure?: boolean;
}

const pathsByLanguage = (_: string[]): Map<SourceFile["language"], string[]> => new Map();

function pathsWith(word: string, { program, project, modules, language }: SourceFile): string[] {
  const paths = program.pathsMentioning(project, word.replace(/^\W+|\W+$/g, ""));
  return program
    .once(pathsByLanguage, paths)
    .getOrInsertComputed(language, () =>
      paths.filter((path) => areAkin(modules.index.fileAt(path)?.language, language)),
    );
}

function filesWith(word: string, from: SourceFile): SourceFile[] | undefined {
  const paths = pathsWith(word, from);
  return paths.length > MAX_FILES ? undefined : from.program.filesAt(from.project, paths);
}

/** About how many other files a search for an entity's calls or assignments reads. */
export function breadthOf(entity: Entity): number {
  const { name } = (entity.isConstructor && ownerOf(entity)) || entity;
  const count = entity.isPrivate || name === "" ? 0 : pathsWith(name, entity.file).length;
  return count > MAX_FILES ? 0 : count;
}

const callsNamed = (name: string, files: Iterable<SourceFile>): CallSite[] =>
  [...files].flatMap((file) =>
    file.usesOf(name).flatMap((callee) => (isInvocation(file.expr(file.callOf(callee))) ? [{ file, callee }] : [])),
  );

/** Undefined if there are too many places to look. */
export function callSitesOf(callee: Entity): CallSite[] | undefined {
  return callee.file.program.once(findCallSites, callee);
}

function findCallSites(sought: Entity): CallSite[] | undefined {
  if (sought.isConstructor) return findConstructions(sought);
  const files = sought.isPrivate ? [sought.file] : filesWith(sought.name, sought.file);
  if (!files) return undefined;
  const isOnlyOne = membersNamed(sought).every((other) => other === sought);
  return callsNamed(sought.name, files).flatMap((site) => {
    const { file, callee } = site;
    const meanings = meaningsOf(file, callee);
    if (meanings.length === 0) {
      const [, , ids] = file.expr(file.callOf(callee)) as Invocation;
      return takes(sought, ids) ? [{ ...site, isUnsure: !isOnlyOne }] : [];
    }
    const runs = (named: Entity): boolean =>
      named === sought || (overrides(sought, named) && mayRun(file, callee, sought));
    return meanings.some(({ entities }) => entities.some(runs)) ? [site] : [];
  });
}

/** By the name of its class, or of a class that inherits it, or from the constructor of a subclass. */
function findConstructions(sought: Entity): CallSite[] | undefined {
  const owner = ownerOf(sought);
  const types = new Set(owner ? [owner] : []);
  const files = new Set<SourceFile>();
  const runs = (type: Entity): boolean => constructorsOf({ kind: "instance", type, args: [] }).includes(sought);
  for (const type of types) {
    const naming = type.name === "" ? [] : filesWith(type.name, type.file);
    if (!naming || files.size > MAX_FILES) return undefined;
    for (const file of naming.filter((each) => !files.has(each))) {
      files.add(file);
      for (const heir of file.entities) if (heir.kind === "type" && runs(heir)) types.add(heir);
    }
  }
  const names = new Set([...[...types].map(({ name }) => name), "super", "this"]);
  return [...names]
    .flatMap((name) => callsNamed(name, files))
    .filter(({ file, callee }) => {
      if (meaningsOf(file, callee).some(({ entities }) => entities.includes(sought))) return true;
      const made = valueAt(file, callee);
      return made?.kind === "class" && constructorsOf(made.of).includes(sought);
    });
}

/** An object of each class that names a type as its base or its mixin. */
export function heirsOf(type: Entity): Value[] {
  return type.file.program.once(findHeirs, type);
}

function findHeirs(base: Entity): Value[] {
  const files = base.name === "" ? [] : (filesWith(base.name, base.file) ?? []);
  return files
    .flatMap(({ entities }) => entities.filter((heir) => heir.kind === "type" && inherits(heir, base)))
    .map((type) => ({ kind: "instance", type, args: [] }));
}

/** The declarations that record what a field is given, in its class and in those above and below that. */
export function assignmentsOf(field: Entity): Entity[] | undefined {
  return field.file.program.once(findAssignments, field);
}

function findAssignments(field: Entity): Entity[] | undefined {
  const owner = ownerOf(field);
  const naming = field.isPrivate || !owner ? [] : filesWith(field.name, field.file);
  const isRelated = (other: Entity | undefined): boolean =>
    other !== undefined && owner !== undefined && (isA(other, owner) || inherits(owner, other));
  return (
    naming &&
    [...new Set([field.file, ...naming])]
      .flatMap((file) => file.variablesFor(field.name))
      .filter((other) => (other.file === field.file && other.scope === field.scope) || isRelated(ownerOf(other)))
  );
}
