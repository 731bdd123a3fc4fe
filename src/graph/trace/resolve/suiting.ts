// When the nearest declaration of a name does not suit the way that it is used, and another is meant.

import { external, type Meaning } from "../../../languages/shared/resolve/values.ts";
import { type ExprId, isInvocation } from "../../../languages/shared/usage-form.ts";
import { type Arguments, accepts } from "./arguments.ts";
import { valueAt } from "./evaluate.ts";
import { constructorsOf, membersOf } from "./members.ts";
import { type Lookup, settled } from "./names.ts";
import { isApplicable } from "./overloads.ts";
import { FIT } from "./scores.ts";
import type { Entity, SourceFile } from "./source-file.ts";

export function argumentsAt(file: SourceFile, callee: ExprId): Arguments | undefined {
  const call = file.expr(file.callOf(callee));
  return isInvocation(call) ? { file, ids: call[2], typeArgs: call[3] } : undefined;
}

export const takesTypes = (meaning: Meaning, args: Arguments): boolean =>
  meaning.entities.length === 0 ||
  meaning.entities.some((entity) => entity.kind !== "function" || isApplicable(entity, meaning, args));

export function stricterLookup(found: Meaning[], lookup: Lookup, id: ExprId): Lookup | undefined {
  const { from: file } = lookup;
  const { countsTypeArguments, joinsExtensions } = file.rules;
  if (countsTypeArguments && found.some(({ entities }) => entities[0]?.kind === "type")) {
    const counted = { ...lookup, arity: file.typeArgumentsOf(id) };
    return found.every(({ entities }) => entities.every((entity) => hasArity(entity, counted))) ? undefined : counted;
  }
  const args = joinsExtensions && file.expr(id)?.[0] === "name" ? argumentsAt(file, id) : undefined;
  return args && !found.some((meaning) => takesTypes(meaning, args)) ? { ...lookup, checksTypes: true } : undefined;
}

export const hasArity = ({ kind, generics }: Entity, { arity }: Lookup): boolean =>
  arity === undefined || kind !== "type" || (generics?.length ?? 0) === arity;

export function memberAt(lookup: Lookup, place: ExprId, id: ExprId): Meaning[] {
  const { from: file, name } = lookup;
  const object = valueAt(file, place);
  const isConstructorCall =
    lookup.space === "call" && file.expr(file.callOf(id))?.[0] === "new" && /^(?:super|this)$/.test(name);
  if (isConstructorCall) return [{ entities: constructorsOf(object) }];
  const members = membersOf(object, lookup);
  // A name that nothing declares is taken for a package, but it may be a library's value.
  const outside =
    object?.kind === "package" && file.rules.joinsExtensions && lookup.space === "call" ? settled(object) : undefined;
  const added =
    outside?.kind === "external" ? file.rules.extension?.(outside.holder ? outside : external(""), lookup) : undefined;
  if (added && members.every(({ entities }) => entities.length === 0)) return [added];
  const args = argumentsAt(file, id);
  const methods = members.filter(({ entities, isExtension }) => !isExtension && entities[0]?.kind === "function");
  if (!object || !args || methods.length === 0) return members;
  // An extension is called when no member takes the arguments.
  const isMiscounted = methods.some(({ entities }) =>
    entities.every((entity) => entity.kind === "function" && !accepts(entity, args)),
  );
  const extension = isMiscounted || file.rules.infersExactly ? file.rules.extension?.(object, lookup) : undefined;
  if (!extension) return members;
  const isRefused = isMiscounted || (!methods.some((meaning) => mayTake(meaning, args)) && takesTypes(extension, args));
  return isRefused ? [extension] : members;
}

const mayTake = (meaning: Meaning, args: Arguments): boolean =>
  meaning.entities.some((entity) => isApplicable(entity, meaning, args, FIT.unlikely));
