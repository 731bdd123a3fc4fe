// What a type inherits from.

import {
  type Generics,
  type Instance,
  identityOf,
  optionsOf,
  substitute,
  type Value,
} from "../../../languages/resolution/values.ts";
import type { ExprId, Scope } from "../../../languages/shared/usage-form.ts";
import { valueAt } from "./evaluate.ts";
import type { Entity, SourceFile } from "./source-file.ts";

/** More than any real hierarchy has. */
const MAX_ANCESTORS = 64;

/** The declarations that make up one type: a merged interface, a partial class. */
export function partsOf(type: Entity): Entity[] {
  return type.file.program.once(findParts, type);
}

function findParts(type: Entity): Entity[] {
  const { file, name, scope, kind } = type;
  if (kind !== "type" || name === "") return [type];
  if (!type.isPartial) {
    const merges = file.usage.dialect === "ecmascript";
    return merges ? file.declaredIn(scope, name).filter((part) => part.kind === "type") : [type];
  }
  const near = new Set([file.path, ...file.modules.siblingsOf(file.path)]);
  const paths = file.definitionsNamed(name).flatMap(({ path }) => (near.has(path) ? [path] : []));
  const isTwin = (part: Entity): boolean => part.isPartial === true && part.generics?.length === type.generics?.length;
  return file.program.filesAt(file.project, paths).flatMap((other) => other.named(name).filter(isTwin));
}

/** For a variant, a value of its enum. */
export function enumOf({ file, variantOf }: Entity): Instance | undefined {
  const value = valueAt(file, variantOf);
  return value?.kind === "instance" ? { ...value, isSelf: false } : undefined;
}

/** A type's parameters. A variant has those of its enum, and a Python class may take them from its bases. */
export function parametersOf(type: Entity): Entity[] {
  const { file, generics } = type;
  const enumeration = enumOf(type);
  if (enumeration) return parametersOf(enumeration.type);
  if (generics || !file.rules.rebinds) return file.entitiesAt(generics);
  const written = (file.scope(type.members)?.bases ?? []).flatMap((base) => {
    const expr = file.expr(base);
    return expr?.[0] === "instance" ? expr[2] : [];
  });
  const args = written.filter((arg) => file.expr(arg)?.[0] === "instance").map((arg) => valueAt(file, arg));
  return [...new Set(args.flatMap((arg) => (arg?.kind === "generic" ? [arg.parameter] : [])))];
}

export function argumentsOf({ type, args }: Instance): Generics {
  return new Map(parametersOf(type).map((parameter, position) => [parameter, args[position]]));
}

export function boundOf({ file, type }: Entity): Value[] {
  return optionsOf(valueAt(file, type));
}

function written(file: SourceFile, list: ExprId[] = []): Value[] {
  return list.flatMap((base) => optionsOf(valueAt(file, base)));
}

/** What a scope of members says that it extends and implements. */
export function supertypesIn(file: SourceFile, scope: Scope | undefined): Value[] {
  return [...written(file, scope?.bases), ...written(file, scope?.interfaces)];
}

export function supertypesOf(type: Entity): Value[] {
  return partsOf(type).flatMap(({ file, members }) => supertypesIn(file, file.scope(members)));
}

/** Every supertype in terms of the type's own parameters, each before those that it inherits from. */
export function ancestryOf(type: Entity): Value[] {
  const work = (): Value[] => {
    const bases = supertypesOf(type).flatMap((base) => (base.kind === "generic" ? boundOf(base.parameter) : [base]));
    const line = bases.flatMap((base) => {
      const further = base.kind === "instance" ? ancestryOf(base.type) : [];
      return [base, ...further.flatMap((ancestor) => substitute(ancestor, argumentsOf(base as Instance)) ?? [])];
    });
    const last = new Map(line.map((ancestor) => [identityOf(ancestor), ancestor]));
    return line.filter((ancestor) => last.get(identityOf(ancestor)) === ancestor).slice(0, MAX_ANCESTORS);
  };
  return type.file.program.memo.answer(type.file.ancestries, type, work) ?? [];
}

export function inherits(type: Entity, ancestor: Entity): boolean {
  return ancestryOf(type).some((candidate) => candidate.kind === "instance" && candidate.type === ancestor);
}

/** Whether an `impl` gives a type a trait: by its name, or as one of all the types that meet some bound. */
export function implementsTrait(value: Value, trait: Entity, from: SourceFile): "named" | "blanket" | undefined {
  const near = value.kind === "instance" ? [value.type.file, trait.file, from] : [trait.file, from];
  const targets = [...new Set(near.map(({ project }) => project))].flatMap((project) =>
    from.program
      .filesAt(
        project,
        from.program.pathsMentioning(project, trait.name).filter((path) => path.endsWith(".rs")),
      )
      .flatMap((file) =>
        file.usage.scopes
          .filter(({ interfaces }) => written(file, interfaces).some((named) => identityOf(named) === trait))
          .flatMap((scope) => optionsOf(valueAt(file, scope.extends))),
      ),
  );
  if (targets.some((target) => identityOf(target) === identityOf(value))) return "named";
  return targets.some(({ kind }) => kind === "generic") ? "blanket" : undefined;
}
