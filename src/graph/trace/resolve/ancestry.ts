// What a type inherits from.

import {
  type Generics,
  type Instance,
  identityOf,
  optionsOf,
  substitute,
  type Value,
} from "../../../languages/shared/resolve/values.ts";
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
  if (file.rules.partsOf) return file.rules.partsOf(type);
  if (!type.isPartial) {
    return file.rules.mergesTypes ? file.declaredIn(scope, name).filter((part) => part.kind === "type") : [type];
  }
  const near = file.modules.siblingsOf(file.path);
  // Markup and the code behind it, whose namespace the markup does not state.
  const isBeside = (path: string): boolean => path.startsWith(file.path) || file.path.startsWith(path);
  const paths = file.definitionsNamed(name).flatMap(({ path }) => (isBeside(path) || near.has(path) ? [path] : []));
  const outerOf = (part: Entity): string | undefined => part.file.entity(part.file.scope(part.scope)?.owner)?.name;
  const isTwin = (part: Entity): boolean =>
    part.isPartial === true && part.generics?.length === type.generics?.length && outerOf(part) === outerOf(type);
  return file.program.filesAt(file.project, paths).flatMap((other) => other.named(name).filter(isTwin));
}

/** For a variant, a value of its enum. */
export function enumOf({ file, variantOf }: Entity): Instance | undefined {
  const value = valueAt(file, variantOf);
  return value?.kind === "instance" ? { ...value, isSelf: false } : undefined;
}

/** A type's parameters. A variant has those of its enum. */
export function parametersOf(type: Entity): Entity[] {
  const { file, generics } = type;
  const enumeration = enumOf(type);
  if (enumeration) return parametersOf(enumeration.type);
  return generics ? file.entitiesAt(generics) : (file.rules.impliedParameters?.(type) ?? []);
}

export function argumentsOf({ type, args }: Instance): Generics {
  // Each part of a partial type declares the parameters again.
  const parts = type.isPartial && type.generics ? partsOf(type) : [type];
  return new Map(parts.flatMap((part) => parametersOf(part).map((parameter, at) => [parameter, args[at]] as const)));
}

export function boundOf({ file, type }: Entity): Value[] {
  return optionsOf(valueAt(file, type));
}

export function typesAt(file: SourceFile, list: ExprId[] = []): Value[] {
  return list.flatMap((base) => optionsOf(valueAt(file, base)));
}

/** What a scope of members says that it extends and implements. */
export function supertypesIn(file: SourceFile, scope: Scope | undefined): Value[] {
  return [...typesAt(file, scope?.bases), ...typesAt(file, scope?.interfaces)];
}

export function supertypesOf(type: Entity): Value[] {
  const written = partsOf(type).flatMap(({ file, members }) => supertypesIn(file, file.scope(members)));
  return [...written, ...(type.file.rules.addedBases?.(type) ?? [])];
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

export const isA = (type: Entity, base: Entity): boolean => type === base || inherits(type, base);
