// Which definitions use which. A mention that is not surely bound counts for every definition of its name.
import type { Job } from "../../base/job.ts";
import { folderOf } from "../../base/paths.ts";
import type { Modules } from "../../graph/modules/modules.ts";
import type { Program } from "../../graph/trace/resolve/program.ts";
import { type Verdict, verdictOn } from "../../graph/trace/resolve/referents.ts";
import type { SourceFile } from "../../graph/trace/resolve/source-file.ts";
import type { ProjectIndex } from "../../index/project-index.ts";
import { conventionsIn } from "../../languages/shared/unused/all.ts";
import {
  type Conventions,
  filesImportedBy,
  isImport,
  type LibrarySources,
  type Mention,
} from "../../languages/shared/unused/conventions.ts";
import { type ExprId, isMention, type Mention as MentionExpr } from "../../languages/shared/usage-form.ts";
import { roleOf } from "../../syntax/file-role.ts";
import type { Subject } from "../subject.ts";
import { ImplicitCalls } from "./implicit-calls.ts";
import { linkOwners, runsCode, type Unit, type User, unitsOf } from "./units.ts";

/** Those that a mention is surely bound to, with their twins for other platforms. All of them, if it may be bound to anything else. */
function boundTo(referents: Verdict["referents"], meant: readonly Unit[]): readonly Unit[] {
  const bound = referents.flatMap(({ confidence, entity }) =>
    confidence === "exact"
      ? (meant.find(({ path, definition }) => path === entity.file.path && definition.line === entity.line) ?? [])
      : [],
  );
  if (bound.length === 0 || bound.length < referents.length) return meant;
  return meant.filter(({ path, definition }) =>
    bound.some((each) => each.definition.name === definition.name && folderOf(each.path) === folderOf(path)),
  );
}

function mentionOf(file: SourceFile, expr: MentionExpr): Mention {
  const [op, name, line, , object] = expr;
  const before = op === "member" ? file.expr(object) : undefined;
  return {
    path: file.path,
    line,
    name,
    isMember: op === "member" && before?.[0] !== "module",
    isOnSelf: before?.[0] === "self" || (before?.[0] === "name" && before[1] === "self"),
    isOnImport: op === "member" && isImport(file, object),
    isDeclared: file.named(name).length > 0,
  };
}

export class Uses {
  readonly units: Unit[];
  /** Each file's own statements. */
  readonly files = new Map<string, User>();
  /** For each file, `line name` of all that was read there. */
  readonly mentioned = new Map<string, Set<string>>();
  readonly conventionsOf: (path: string) => Conventions;
  private readonly implicit: ImplicitCalls;
  private readonly byPath = new Map<string, Unit[]>();
  private readonly byName = new Map<string, Unit[]>();

  constructor(modules: Modules, paths: readonly string[], subject: Subject) {
    const { index } = modules;
    const text = (path: string): string => subject.text(path);
    for (const path of paths) {
      this.files.set(path, { path, uses: new Set() });
      this.byPath.set(
        path,
        unitsOf(index, path, () => text(path)),
      );
    }
    this.units = [...this.byPath.values()].flat();
    linkOwners(this.units);
    const imported = new Set(
      paths.flatMap((path) => (roleOf(path) === "source" ? filesImportedBy(modules, path) : [])),
    );
    this.conventionsOf = conventionsIn({
      modules,
      paths,
      allFiles: subject.allFiles,
      text,
      unitsIn: (path) => this.byPath.get(path) ?? [],
      isImported: (path) => imported.has(path),
    });
    this.implicit = new ImplicitCalls((path) => this.byPath.get(path) ?? [], this.conventionsOf);
    for (const unit of this.units) {
      unit.uses.add(this.files.get(unit.path) as User);
      unit.isHook &&= !this.conventionsOf(unit.path).isNoHook?.(unit);
      if (this.conventionsOf(unit.path).typesMustBeNamed) unit.needs = unit.owner;
      for (const finder of this.conventionsOf(unit.path).findersOf?.(unit) ?? []) finder.uses.add(unit);
      for (const name of new Set([
        unit.definition.shortName,
        ...(this.conventionsOf(unit.path).aliasesOf?.(unit) ?? []),
      ]))
        this.byName.getOrInsert(name, []).push(unit);
    }
    for (const [path, { uses }] of this.files) {
      const { takenBy, runsOnlyIfImported } = this.conventionsOf(path);
      for (const unit of takenBy?.(path) ?? []) uses.add(unit);
      for (const target of filesImportedBy(modules, path)) {
        const file = this.files.get(target);
        if (file && runsOnlyIfImported) uses.add(file);
      }
    }
  }

  named(name: string): readonly Unit[] {
    return this.byName.get(name) ?? [];
  }

  userAt(path: string, line: number): User {
    const unit = this.byPath
      .get(path)
      ?.findLast(({ definition }) => definition.start <= line && line <= definition.end && !runsCode(definition));
    return unit ?? (this.files.get(path) as User);
  }

  async read(job: Job, program: Program, index: ProjectIndex, sources: LibrarySources): Promise<void> {
    const forEachFile = (read: (file: SourceFile) => void): Promise<unknown> =>
      program.settle(job, [...this.byPath.keys()], (path) => program.filesAt(index.project, [path]).map(read));
    await forEachFile((file) => this.implicit.readDefinitions(file));
    await forEachFile((file) => {
      this.readMentions(file);
      this.implicit.readValues(file);
      file.forgetAnswers();
    });
    if (!job.isUnfinished) await this.implicit.finish(this.units, [...this.units, ...this.files.values()], sources);
  }

  private readMentions(file: SourceFile): void {
    const names = this.mentioned.getOrInsert(file.path, new Set());
    const { isPassedOn, hasNoOverrides } = this.conventionsOf(file.path);
    for (const { line, name } of file.entities) names.add(`${line} ${name}`);
    // An import uses nothing, but what is written under its local name does. A renaming is taken for a use,
    // and so is an import that runs, as Python's does.
    const imports = new Set(
      file.entities.flatMap(({ kind, name, values: [id] = [] }) =>
        kind === "import" && file.expr(id)?.[1] === name ? [id] : [],
      ),
    );
    for (const [id, expr] of file.usage.exprs.entries()) {
      if (!isMention(expr)) continue;
      const [op, name, line] = expr;
      names.add(`${line} ${name}`);
      let meant = imports.has(id) && !file.rules.assignmentDeclares ? [] : this.named(name);
      if (meant.length === 0) continue;
      const mention = mentionOf(file, expr);
      meant = meant.filter((unit) => this.conventionsOf(unit.path).canBeMeantBy?.(unit, mention) ?? true);
      if (meant.length === 0 || isPassedOn?.(file.path, line, name)) continue;
      const { uses } = this.userAt(file.path, line);
      // Resolving is most of the cost, so it is done only where it could rule out a use.
      const isSettled = (unit: Unit): boolean =>
        uses.has(unit) || (unit.definition.kind === "method" && !hasNoOverrides);
      if ((op === "name" || hasNoOverrides || this.named(name).length > 1) && !meant.every(isSettled))
        meant = this.narrowed(meant, file, id);
      for (const unit of meant) uses.add(unit);
    }
  }

  /** Those of the definitions of its name that a mention may be bound to. */
  private narrowed(meant: readonly Unit[], file: SourceFile, id: ExprId): readonly Unit[] {
    const { referents, isOpen } = verdictOn(file, id);
    const expr = file.expr(id);
    const { hasNoOverrides, comesFromLibrary } = this.conventionsOf(file.path);
    // A value that comes from a library is the project's only if it escaped, and that keeps such methods anyway.
    const isKeptOtherwise = (unit: Unit): boolean => this.implicit.ifEscaping.has(unit);
    if (expr?.[0] === "member" && meant.some(isKeptOtherwise) && comesFromLibrary?.(file, expr[4]))
      return meant.filter((unit) => !isKeptOtherwise(unit));
    if (isOpen) return meant;
    const isBare = expr?.[0] === "name";
    const isSure =
      referents.length > 0 &&
      referents.every(
        ({ confidence, entity }) =>
          confidence === "exact" && (isBare || entity.file.scope(entity.scope)?.kind !== "members"),
      );
    const isReferent = ({ path, definition }: Unit): boolean =>
      referents.some(
        ({ entity }) =>
          entity.file.path === path &&
          (entity.line === definition.line || entity.file.scope(entity.scope)?.kind === "module"),
      );
    const left = isSure
      ? meant.filter((unit) => unit.definition.kind === "method" || isReferent(unit) || this.isTwin(file, unit.path))
      : meant;
    if (!hasNoOverrides) return left;
    if (referents.length === 0) return left.filter((unit) => !isKeptOtherwise(unit));
    const isField = referents.every(({ confidence, entity }) => confidence === "exact" && entity.kind === "variable");
    return isField ? left.filter(({ owner }) => !owner) : boundTo(referents, left);
  }

  /** Each platform's file in a package may define the same name. */
  private isTwin(file: SourceFile, path: string): boolean {
    return path !== file.path && file.modules.siblingsOf(file.path).has(path);
  }
}
