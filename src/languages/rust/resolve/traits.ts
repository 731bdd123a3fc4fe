import { typesAt } from "../../../graph/trace/resolve/ancestry.ts";
import { valueAt } from "../../../graph/trace/resolve/evaluate.ts";
import { filesDefining, inheritedMembers } from "../../../graph/trace/resolve/members.ts";
import type { Lookup } from "../../../graph/trace/resolve/names.ts";
import type { Entity, SourceFile } from "../../../graph/trace/resolve/source-file.ts";
import {
  identityOf,
  type Maybe,
  type Meaning,
  optionsOf,
  substitute,
  type Value,
} from "../../shared/resolve/values.ts";

/** Whether an `impl` gives a type a trait: by its name, or as one of all the types that meet some bound. */
function implementsTrait(value: Value, trait: Entity, from: SourceFile): "named" | "blanket" | undefined {
  const near = value.kind === "instance" ? [value.type.file, trait.file, from] : [trait.file, from];
  const targets = [...new Set(near.map(({ project }) => project))].flatMap((project) =>
    from.program
      .filesAt(
        project,
        from.program.pathsMentioning(project, trait.name).filter((path) => path.endsWith(".rs")),
      )
      .flatMap((file) =>
        file.usage.scopes
          .filter(({ interfaces }) => typesAt(file, interfaces).some((named) => identityOf(named) === trait))
          .flatMap((scope) => optionsOf(valueAt(file, scope.extends))),
      ),
  );
  if (targets.some((target) => identityOf(target) === identityOf(value))) return "named";
  return targets.some(({ kind }) => kind === "generic") ? "blanket" : undefined;
}

/** A method that a trait provides for the types that implement it. */
export function fromTraits(receiver: Value, { name, space, from }: Lookup): Meaning | undefined {
  if (space === "type" || (receiver.kind === "external" && receiver.holder)) return undefined;
  const near = receiver.kind === "instance" ? [receiver.type.file, from] : [from];
  const inTraits = filesDefining(name, near, ({ kind }) => kind === "method").flatMap((file) =>
    file
      .named(name)
      .filter(({ kind, scope }) => kind === "function" && file.entity(file.scope(scope)?.owner)?.isAbstract),
  );
  for (const entity of inTraits) {
    const trait = entity.file.entity(entity.file.scope(entity.scope)?.owner) as Entity;
    const evidence = implementsTrait(receiver, trait, from);
    const isInScope = from === trait.file || from.mentionsOf(trait.name).length > 0;
    if (evidence === "named" || (evidence && isInScope))
      return { entities: [entity], receiver, isGuess: evidence === "blanket" };
  }
  return undefined;
}

/** What a type gives for a trait's `type`, such as the `Item` of an iterator. */
export function associatedType(object: Value, name: string, from: SourceFile): Maybe {
  const found = inheritedMembers(object, { name, space: "type", from }, false);
  const [alias] = found?.entities ?? [];
  return alias && substitute(valueAt(alias.file, alias.type), found?.generics);
}
