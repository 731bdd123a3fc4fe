// Which methods stand in for which: what a call through a base type or an interface may run.

import { areAkin } from "../../../languages/shared/resolve/all.ts";
import type { Value } from "../../../languages/shared/resolve/values.ts";
import { type ExprId, isMention } from "../../../languages/shared/usage-form.ts";
import { ancestryOf, inherits, isA, supertypesIn } from "./ancestry.ts";
import { selfOf } from "./evaluate.ts";
import { companionsOf, declaredMembers } from "./members.ts";
import { meaningsOf } from "./names.ts";
import { sameParameters } from "./overloads.ts";
import { type Entity, isMember, type SourceFile } from "./source-file.ts";

/** The type that a member belongs to, wherever it is written. */
export function ownerOf({ file, scope }: Entity): Entity | undefined {
  const self = file.scope(scope)?.kind === "members" ? selfOf(file, scope) : undefined;
  return self?.kind === "instance" ? self.type : undefined;
}

/** The methods that an interface asks for, with those that it embeds. */
function methodsOf(contract: Entity): Entity[] {
  const types = [contract, ...ancestryOf(contract).flatMap((base) => (base.kind === "instance" ? [base.type] : []))];
  return types.flatMap(({ file, members }) =>
    file.entities.filter(({ scope, kind }) => scope === members && kind === "function"),
  );
}

export function requiredMethodsOf(contract: Entity): Entity[] {
  return contract.file.program.once(methodsOf, contract);
}

/** Whether a type has every method of an interface, going by names and numbers of parameters. */
export function satisfies(type: Entity, contract: Entity): boolean {
  const instance: Value = { kind: "instance", type, args: [] };
  const required = requiredMethodsOf(contract);
  const isOffered = (method: Entity): boolean =>
    declaredMembers(instance, { name: method.name, space: "call", from: type.file }).some(({ entities }) =>
      entities.some((own) => own.kind === "function" && sameParameters(own, method)),
    );
  return type !== contract && required.length > 0 && required.every(isOffered);
}

/** Whether a type's static methods include those of a mixin. */
export function isExtendedWith(type: Entity, mixin: Entity): boolean {
  if (!type.file.rules.separatesStatics) return false;
  return [type, ...ancestryOf(type).flatMap((base) => (base.kind === "instance" ? [base.type] : []))]
    .flatMap(companionsOf)
    .some((companion) => companion.kind === "instance" && isA(companion.type, mixin));
}

/** Whether `method` may run where `inherited` is called. */
export function overrides(method: Entity, inherited: Entity): boolean {
  if (method === inherited || method.name !== inherited.name || !isMember(method) || method.isConstructor) return false;
  const { file, scope } = method;
  const [owner, base] = [ownerOf(method), ownerOf(inherited)];
  if (!base) return false;
  if (file.rules.isStructural) return owner !== undefined && base.isAbstract === true && satisfies(owner, base);
  if (file.rules.hasTraits)
    return supertypesIn(file, file.scope(scope)).some((trait) => trait.kind === "instance" && trait.type === base);
  if (file.rules.separatesStatics && !method.isStatic !== !inherited.isStatic)
    return method.isStatic === true && owner !== undefined && isExtendedWith(owner, base);
  if (owner !== base && !(owner && inherits(owner, base))) return false;
  if (file.rules.overloads && (method.isStatic || !sameParameters(method, inherited))) return false;
  // An assignment to a member of a typed object implements that member.
  return owner !== base || (file.scope(scope)?.extends !== undefined && inherited.isAbstract === true);
}

/** Whether a receiver names the class in which a method is sought, so that no override runs. */
export function isFixed(file: SourceFile, receiver: ExprId): boolean {
  const expr = file.expr(receiver);
  if (!isMention(expr) || !file.rules.dispatchesWidely) return expr?.[0] === "super" || expr?.[0] === "fixed";
  return meaningsOf(file, receiver).some(({ entities }) => entities[0]?.kind === "type");
}

/** Whether the type that a call's receiver is known to have leaves room for an override: a sibling class does not. */
export function mayRun(file: SourceFile, callee: ExprId, override: Entity): boolean {
  const owner = ownerOf(override);
  const mention = file.expr(callee);
  if (mention?.[0] === "member" && isFixed(file, mention[4])) return false;
  const meanings = meaningsOf(file, callee);
  return (
    meanings.length === 0 ||
    meanings.some(
      ({ receiver }) =>
        !owner ||
        receiver?.kind !== "instance" ||
        inherits(owner, receiver.type) ||
        isExtendedWith(owner, receiver.type),
    )
  );
}

/** The methods of its type's supertypes that a method overrides. */
export function inheritedBy(method: Entity): Entity[] {
  const owner = ownerOf(method);
  return (owner ? ancestryOf(owner) : [])
    .flatMap((base) => (base.kind === "instance" ? base.type.file.declaredIn(base.type.members, method.name) : []))
    .filter((inherited) => inherited.kind === "function" && sameParameters(method, inherited));
}

const findOverrides = (method: Entity): Entity[] => membersNamed(method).filter((other) => overrides(other, method));

export function overridesOf(method: Entity): Entity[] {
  return method.file.program.once(findOverrides, method);
}

const membersByLanguage = (_: readonly unknown[]): Map<SourceFile["language"], Entity[]> => new Map();

/** The members of a name in a file's project. */
export function membersNamed({ file, name }: Pick<Entity, "file" | "name">, project = file.project): readonly Entity[] {
  const { program, language } = file;
  const definitions = program.definitionsNamed(project, name);
  return program.once(membersByLanguage, definitions).getOrInsertComputed(language, () => {
    const { index } = program.modulesOf(project);
    const paths = definitions.map(({ path }) => path).filter((path) => areAkin(index.fileAt(path)?.language, language));
    return program
      .filesAt(project, paths)
      .flatMap((other) => other.named(name).filter((entity) => isMember(entity) && !entity.isImplied));
  });
}
