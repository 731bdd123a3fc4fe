// The methods that code outside the project may call, and that so live as long as their types.
import { ancestryOf } from "../../graph/trace/resolve/ancestry.ts";
import { valueAt } from "../../graph/trace/resolve/evaluate.ts";
import type { Entity, SourceFile } from "../../graph/trace/resolve/source-file.ts";
import { isType } from "../../languages/shared/facts.ts";
import { type Maybe, optionsOf } from "../../languages/shared/resolve/values.ts";
import { type Base, type Conventions, type LibrarySources, topOf } from "../../languages/shared/unused/conventions.ts";
import { foreignBasesOf, objectsHandedOut } from "./libraries.ts";
import type { Unit, User } from "./units.ts";

/** The project's types in a value and in its elements. */
const instancesIn = (value: Maybe): Entity[] =>
  optionsOf(value).flatMap((option) => [
    ...(option.kind === "instance" ? [option.type] : []),
    ...("args" in option ? option.args.flatMap(instancesIn) : []),
  ]);

/** Makes a method live as long as its type. */
function keep(method: Unit): void {
  if (method.owner) method.owner.uses.add(method);
  else method.isHook = true;
}

/** Gathers what each file shows and then marks the units with `finish`, since a type may be used in any file. */
export class ImplicitCalls {
  /** Methods that are called implicitly if their type's values get into an interface. */
  readonly ifEscaping = new Set<Unit>();
  private readonly escaping = new Set<Unit>();
  /** The types of the objects that are given to each library. Undefined stands for any library. */
  private readonly handedTo = new Map<string | undefined, Set<Unit>>();
  /** Methods that live only because of some libraries' types, whose source may show that they do not. */
  private readonly ifBasesCall = new Map<Unit, Base[]>();
  private readonly fieldsIn = new WeakMap<SourceFile, Map<number, Entity[]>>();

  constructor(
    private readonly unitsIn: (path: string) => readonly Unit[],
    private readonly conventionsOf: (path: string) => Conventions,
  ) {}

  readDefinitions(file: SourceFile): void {
    const conventions = this.conventionsOf(file.path);
    for (const unit of this.unitsIn(file.path)) this.readUnit(file, unit, conventions);
    if (!file.rules.isStructural) for (const type of file.entities) if (type.kind === "type") this.readMixins(type);
  }

  readValues(file: SourceFile): void {
    const conventions = this.conventionsOf(file.path);
    for (const type of conventions.typesEscapingIn?.(file) ?? [])
      for (const unit of this.unitsWithin(type)) this.escaping.add(unit);
    for (const { type, source } of conventions.isDuckTyped ? objectsHandedOut(file, conventions) : [])
      for (const unit of this.unitsWithin(type)) this.handedTo.getOrInsert(source, new Set()).add(unit);
  }

  async finish(units: readonly Unit[], users: readonly User[], sources: LibrarySources): Promise<void> {
    const allTypes = new Set(units.filter(({ definition }) => isType(definition)));
    const parts = new Map<Unit, Unit[]>();
    const partsOf = (type: Unit): Unit[] =>
      [...allTypes.intersection(type.uses)].filter((part) => !this.conventionsOf(type.path).hides?.(type, part));
    const members = Map.groupBy<User | undefined, Unit>(units, ({ owner }) => owner);
    const resultsOf = ({ uses, definition: { exported, signature } }: Unit): Unit[] => {
      const words = exported ? signature.split(/\W+/) : [];
      return [...allTypes.intersection(uses)].filter(({ definition }) => words.includes(definition.shortName));
    };
    const withBasesAndFields = (some: Set<Unit>, source?: string): Set<Unit> => {
      const types = new Set(some);
      for (const type of types) {
        for (const part of parts.getOrInsertComputed(type, partsOf)) types.add(part);
        if (source !== undefined && this.conventionsOf(type.path).followsResults?.(source))
          for (const result of (members.get(type) ?? []).flatMap(resultsOf)) types.add(result);
      }
      return types;
    };
    const escaping = withBasesAndFields(this.escaping);
    for (const unit of this.ifEscaping) if (unit.owner && escaping.has(unit.owner)) unit.owner.uses.add(unit);
    for (const [source, types] of this.handedTo)
      for (const type of withBasesAndFields(types, source))
        for (const unit of members.get(type) ?? []) {
          const { exported, shortName } = unit.definition;
          const called = source === undefined ? undefined : this.conventionsOf(unit.path).calledByToolkit?.(source);
          // What the library of a type's base may call is settled with that base.
          const isOfBase =
            source !== undefined && this.ifBasesCall.get(unit)?.some((base) => topOf(base.source) === topOf(source));
          if (exported && !isOfBase && (!called || called.test(shortName))) type.uses.add(unit);
        }
    await this.keepCalledByBases(users, sources);
  }

  /** The libraries are read only for the methods that nothing else uses. */
  private async keepCalledByBases(users: readonly User[], sources: LibrarySources): Promise<void> {
    const used = new Set(users.flatMap(({ uses }) => [...uses]));
    const doubtful = [...this.ifBasesCall].filter(([unit]) => !used.has(unit) && !unit.isHook);
    for (const [conventions, methods] of Map.groupBy(doubtful, ([{ path }]) => this.conventionsOf(path)))
      for (const unit of (await conventions.uncalledAmong?.(new Map(methods), sources)) ?? [])
        this.ifBasesCall.delete(unit);
    for (const unit of this.ifBasesCall.keys()) keep(unit);
  }

  /** A type that is anonymous or local is no unit, and stands for the types of its fields. */
  private unitsWithin(type: Entity, seen = new Set<Entity>()): Unit[] {
    if (seen.has(type)) return [];
    seen.add(type);
    const own = this.unitsOf(type);
    if (own.length > 0 || type.members === undefined) return own;
    const { file, members } = type;
    const fields = this.fieldsIn.getOrInsertComputed(file, () =>
      Map.groupBy(
        file.entities.filter(({ kind }) => kind === "variable"),
        ({ scope }) => scope,
      ),
    );
    const written = (fields.get(members) ?? []).flatMap((field) => field.type ?? []);
    return [...written, ...(file.scope(members)?.bases ?? [])]
      .flatMap((id) => instancesIn(valueAt(file, id)))
      .flatMap((part) => this.unitsWithin(part, seen));
  }

  /** Each platform's file in a package may declare the type anew. */
  private unitsOf({ file, name }: Entity): Unit[] {
    const twins = file
      .definitionsNamed(name)
      .flatMap(({ path }) => (file.modules.siblingsOf(file.path).has(path) ? path : []));
    return [...new Set([file.path, ...twins])]
      .flatMap((path) => this.unitsIn(path))
      .filter(({ definition }) => isType(definition) && definition.shortName === name);
  }

  private mayUse(bases: (Base | undefined)[], unit: Unit): (Base | undefined)[] {
    return bases.filter((base) => !base || this.conventionsOf(unit.path).baseMayUse(base, unit));
  }

  private keepFor(bases: (Base | undefined)[], unit: Unit): void {
    for (const base of bases)
      if (base?.source && unit.definition.kind === "method") this.ifBasesCall.getOrInsert(unit, []).push(base);
      else keep(unit);
  }

  private readUnit(file: SourceFile, unit: Unit, conventions: Conventions): void {
    const { shortName, line, kind } = unit.definition;
    const entity = file.named(shortName).find((each) => each.line === line);
    const holder = kind === "method" ? file.entity(file.scope(entity?.scope)?.owner) : entity;
    const type = holder?.kind === "type" ? holder : undefined;
    const scope = file.scope(kind === "method" ? entity?.scope : entity?.members);
    const bases = type ? ancestryOf(type) : [];
    const written = (scope?.bases?.length ?? 0) + (scope?.interfaces?.length ?? 0);
    const foreign = bases.length < written ? [undefined] : this.mayUse(type ? foreignBasesOf(type) : [], unit);
    if (kind === "class") unit.isHook ||= foreign.length > 0 && !file.rules.isStructural;
    // A framework reads its settings from a class inside its subclass.
    if (kind === "class" && unit.owner?.isHook) unit.owner.uses.add(unit);
    if (kind !== "method") return;
    this.keepFor(foreign, unit);
    if (!entity || entity.isConstructor) keep(unit);
    else if (conventions.isCalledImplicitly(unit, file)) {
      if (conventions.typesEscapingIn && foreign.length === 0) this.ifEscaping.add(unit);
      else keep(unit);
    }
    // An override is called in place of what it overrides, and so is used if that is.
    for (const base of bases)
      for (const declared of base.kind === "instance" ? base.type.file.declaredIn(base.type.members, shortName) : []) {
        const overridden = this.unitsIn(declared.file.path).find(
          ({ definition }) => definition.line === declared.line && definition.shortName === shortName,
        );
        if (overridden && unit.needs && declared.file.project === file.project) overridden.uses.add(unit);
        else keep(unit);
      }
  }

  /** A type of the project that is mixed with a library's may override its methods. */
  private readMixins(type: Entity): void {
    const foreign = foreignBasesOf(type);
    for (const base of foreign.length > 0 ? ancestryOf(type) : [])
      for (const unit of base.kind === "instance" ? this.unitsIn(base.type.file.path) : [])
        if (base.kind === "instance" && unit.owner?.definition.shortName === base.type.name)
          this.keepFor(this.mayUse(foreign, unit), unit);
  }
}
