// Which definitions use which. A mention that is not surely bound counts for every definition of its name.
import type { Job } from "../../base/job.ts";
import { isFrameworkHook } from "../../graph/deps/hooks.ts";
import { ancestryOf } from "../../graph/trace/resolve/ancestry.ts";
import type { Program } from "../../graph/trace/resolve/program.ts";
import { verdictOn } from "../../graph/trace/resolve/referents.ts";
import type { SourceFile } from "../../graph/trace/resolve/source-file.ts";
import type { ProjectIndex } from "../../index/project-index.ts";
import { type Definition, isType } from "../../languages/shared/facts.ts";
import { isMention } from "../../languages/shared/usage-form.ts";

/** A definition that could be deleted on its own. All that it holds besides other units is part of it. */
export interface Unit {
  path: string;
  definition: Definition;
  uses: Set<Unit>;
  /** The type that it is a method of. */
  owner?: Unit;
  /** Something outside the project finds it. */
  isHook?: boolean;
}

/** The language or its standard library calls these on any object that has them. */
const CALLED_IMPLICITLY =
  /^__\w+__$|^__[a-z]\w*$|^operator|^~|^\[|^(?:constructor|init|deinit|initialize|subscript|toString|toJSON|valueOf|then|next|render|equals|hashCode|invoke|apply|call|each|to_\w+|method_missing|respond_to_missing\?|Dispose(?:Async)?|GetEnumerator|readObject|writeObject|readResolve|\W+)$/;
const PLAIN_BASE = /^(?:object|Generic|Protocol|ABC|NamedTuple|TypedDict|Enum|\w*(?:Error|Exception|Warning))$/;

export class Uses {
  readonly units: Unit[] = [];
  /** What each file's own statements use. */
  readonly ofFiles = new Map<string, Set<Unit>>();
  /** For each file, `line name` of all that was read there. */
  readonly mentioned = new Map<string, Set<string>>();
  private readonly byPath = new Map<string, Unit[]>();
  private byName = new Map<string, Unit[]>();

  constructor(index: ProjectIndex, paths: readonly string[]) {
    for (const path of paths) {
      const definitions = index.factsOf(path)?.definitions ?? [];
      const units = new Map<Definition | undefined, Unit>();
      for (const definition of definitions) {
        const { kind, parent, name, shortName } = definition;
        const holder = definitions[parent];
        const isOwn = holder
          ? (holder.kind === "module" || (holder.kind === "class" && (kind === "method" || isType(definition)))) &&
            (holder.kind === "module" || units.has(holder))
          : name === shortName || kind === "method";
        if (isOwn && kind !== "module" && kind !== "field")
          units.set(definition, {
            path,
            definition,
            uses: new Set(),
            owner: units.get(holder),
            isHook: isFrameworkHook(definition) || /\bdeclare\b/.test(`${holder?.signature} ${definition.signature}`),
          });
      }
      this.byPath.set(path, [...units.values()]);
      for (const unit of units.values()) this.units.push(unit);
    }
    this.byName = Map.groupBy(this.units, ({ definition }) => definition.shortName);
    for (const unit of this.units) {
      const holder = unit.definition.name.split(".").at(-2);
      const owners = this.byName.get(holder ?? "")?.filter(({ definition }) => isType(definition)) ?? [];
      unit.owner ??= owners.find(({ path }) => path === unit.path) ?? (owners.length === 1 ? owners[0] : undefined);
      if (unit.owner) unit.uses.add(unit.owner);
      // A method without a type of ours was given to some other object.
      else if (unit.definition.kind === "method") unit.isHook = true;
    }
  }

  named(name: string): readonly Unit[] {
    return this.byName.get(name) ?? [];
  }

  async read(job: Job, program: Program, index: ProjectIndex): Promise<void> {
    await program.settle(job, [...this.byPath.keys()], (path) => {
      for (const file of program.filesAt(index.project, [path])) {
        this.readMentions(file);
        this.readImplicitCalls(file);
      }
      return [];
    });
  }

  private readMentions(file: SourceFile): void {
    const units = this.byPath.get(file.path) ?? [];
    const [own, names] = [
      this.ofFiles.getOrInsert(file.path, new Set()),
      this.mentioned.getOrInsert(file.path, new Set()),
    ];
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
      const { referents, isOpen } =
        meant.length > 1 || op === "name" ? verdictOn(file, id) : { referents: [], isOpen: true };
      if (
        !isOpen &&
        referents.length > 0 &&
        referents.every(
          ({ confidence, entity }) =>
            confidence === "exact" && (entity.file.scope(entity.scope)?.kind !== "members" || op === "name"),
        )
      )
        meant = meant.filter(
          ({ path, definition }) =>
            definition.kind === "method" ||
            referents.some(
              ({ entity }) =>
                entity.file.path === path &&
                (entity.line === definition.line || entity.file.scope(entity.scope)?.kind === "module"),
            ) ||
            this.isTwin(file, path),
        );
      // What a variable is set from runs whether or not the variable is used.
      const user = units.findLast(
        ({ definition: { start, end, kind, signature } }) =>
          start <= line && line <= end && !(/variable|constant/.test(kind) && /^[^=]*=[^{[]*\(/.test(signature)),
      );
      for (const unit of meant) (user?.uses ?? own).add(unit);
    }
  }

  /** Each platform's file in a package may define the same name. */
  private isTwin(file: SourceFile, path: string): boolean {
    return path !== file.path && file.modules.siblingsOf(file.path).has(path);
  }

  /** A method that overrides what the project does not declare lives as long as its type. */
  private readImplicitCalls(file: SourceFile): void {
    for (const unit of this.byPath.get(file.path) ?? []) {
      const { shortName, line, kind, signature, exported } = unit.definition;
      const entity = file.named(shortName).find((each) => each.line === line);
      const type = kind === "method" ? file.entity(file.scope(entity?.scope)?.owner) : entity;
      const scope = file.scope(kind === "method" ? entity?.scope : entity?.members);
      const bases = type?.kind === "type" ? ancestryOf(type) : [];
      const written = (scope?.bases?.length ?? 0) + (scope?.interfaces?.length ?? 0);
      const isForeign =
        bases.length < written ||
        bases.some((base) => base.kind !== "instance" && !(base.kind === "external" && PLAIN_BASE.test(base.name)));
      if (kind === "class") unit.isHook ||= isForeign && !file.rules.isStructural;
      if (kind !== "method") continue;
      const isImplicit =
        !entity ||
        entity.isConstructor ||
        isForeign ||
        CALLED_IMPLICITLY.test(shortName) ||
        /\boverride\b/.test(signature) ||
        (file.rules.isStructural && exported) ||
        bases.some(
          (base) => base.kind === "instance" && base.type.file.declaredIn(base.type.members, shortName).length > 0,
        ) ||
        (file.rules.isStructural && file.definitionsNamed(shortName).length > 1);
      if (isImplicit && unit.owner) unit.owner.uses.add(unit);
      else if (isImplicit) unit.isHook = true;
    }
  }
}

/** Adds all that some units reach. */
export function reach(roots: Iterable<Unit>, reached = new Set<Unit>()): Set<Unit> {
  const pending = [...roots];
  for (let unit = pending.pop(); unit; unit = pending.pop()) {
    if (reached.has(unit)) continue;
    reached.add(unit);
    for (const used of unit.uses) pending.push(used);
  }
  return reached;
}
