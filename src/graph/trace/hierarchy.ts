// Bases, interfaces, subtypes and implementors: of a type, or of a method by way of its type.

import { identityOf, type Value } from "../../languages/shared/resolve/values.ts";
import { type ExprId, isMention, type Scope } from "../../languages/shared/usage-form.ts";
import type { Project } from "../../workspace/project.ts";
import { type Confidence, entitiesOf, type Link, linkTo, type Step, type Tracing } from "./link.ts";
import { filesMentioning, matchesOf, projectsSeeing } from "./reach.ts";
import { ancestryOf, supertypesIn, supertypesOf } from "./resolve/ancestry.ts";
import { selfOf, valueAt } from "./resolve/evaluate.ts";
import { membersNamed, overrides, ownerOf, requiredMethodsOf, satisfies } from "./resolve/overriding.ts";
import { type Entity, isMember, type SourceFile } from "./resolve/source-file.ts";

interface Relative {
  entity: Entity;
  confidence: Confidence;
}

type Search = (tracing: Tracing, entity: Entity, projects: Project[]) => Promise<Relative[]>;

/** Structural typing is judged by names and parameters only. */
const byShape = (entity: Entity): Relative => ({ entity, confidence: "likely" });
const isType = ({ kind }: Entity): boolean => kind === "type" || kind === "alias";

function relativeOf(value: Value | undefined): Relative[] {
  return value?.kind === "instance" ? [{ entity: value.type, confidence: value.isGuess ? "likely" : "exact" }] : [];
}

function lineOfType(file: SourceFile, type: ExprId | undefined): number | undefined {
  const instance = file.expr(type);
  const name = instance?.[0] === "instance" ? file.expr(instance[1]) : undefined;
  return isMention(name) ? name[2] : undefined;
}

/** The scopes of members in the files that may mention a type. */
async function memberScopesNear(
  tracing: Tracing,
  type: Entity,
  projects: Project[],
): Promise<{ file: SourceFile; id: number; scope: Scope }[]> {
  const files = new Set((await matchesOf(tracing, projects, [type])).map(({ file }) => file));
  return [...files].flatMap((file) =>
    file.usage.scopes.flatMap((scope, id) =>
      scope.bases?.length || scope.interfaces?.length ? [{ file, id, scope }] : [],
    ),
  );
}

async function supertypes(tracing: Tracing, type: Entity, projects: Project[]): Promise<Relative[]> {
  const { job, program, isFirstStep } = tracing;
  const written = await program.ask(job, () => supertypesOf(type));
  const impls = type.file.rules.hasTraits ? await memberScopesNear(tracing, type, projects) : [];
  const implemented = await program.settle(job, impls, ({ file, scope }) => {
    const target = valueAt(file, scope.extends);
    return target && identityOf(target) === type ? supertypesIn(file, scope) : [];
  });
  const all = [...written, ...implemented];
  const outside = new Set(all.flatMap((base) => (base.kind === "external" ? [base.name] : [])));
  if (isFirstStep && outside.size > 0)
    job.omit(`Its supertypes from outside the workspace have no row: ${[...outside].join(", ")}.`);
  return all.flatMap(relativeOf);
}

const basesOfType: Search = async (tracing, type, projects) =>
  (await supertypes(tracing, type, projects)).filter(({ entity }) => type.isAbstract || !entity.isAbstract);

/** Those that it names, and those that come with its base classes. */
const interfacesOfType: Search = async (tracing, type, projects) => {
  const { job, program } = tracing;
  const direct = await supertypes(tracing, type, projects);
  const inherited = await program.ask(job, () =>
    ancestryOf(type)
      .flatMap(relativeOf)
      .flatMap(({ entity }) => (entity.isAbstract ? [] : supertypesOf(entity).flatMap(relativeOf))),
  );
  const named = [...direct, ...inherited].filter(({ entity }) => entity.isAbstract);
  if (!type.file.rules.isStructural) return named;
  const files = await filesMentioning(tracing, projects, "interface", type.file);
  const contracts = files.flatMap(({ entities }) =>
    entities.filter((found) => isType(found) && found.isAbstract && found.name),
  );
  return [
    ...named,
    ...(await program.settle(job, contracts, (found) => (satisfies(type, found) ? [byShape(found)] : []))),
  ];
};

const subtypesOfType: Search = async (tracing, type, projects) => {
  const { job, program } = tracing;
  const named = await program.settle(job, await memberScopesNear(tracing, type, projects), ({ file, id, scope }) => {
    const base = supertypesIn(file, scope).find((found) => identityOf(found) === type);
    const self = base && selfOf(file, id);
    const [own] = relativeOf(self);
    // An `impl` for a foreign type has no definition to point to, so its own line stands in.
    const line = base && !own ? lineOfType(file, scope.interfaces?.[0]) : undefined;
    const stray: Entity[] = line ? [{ file, name: "", kind: "type", line, scope: id }] : [];
    const isNamed = own && (own.entity.name !== "" || file.rules.isTyped);
    return (isNamed ? [own.entity] : stray).map(
      (entity): Relative => ({ entity, confidence: base?.isGuess ? "likely" : "exact" }),
    );
  });
  if (!type.file.rules.isStructural || !type.isAbstract) return named;
  const [method] = await program.ask(job, () => requiredMethodsOf(type));
  const owners = await program.settle(job, method ? projects : [], (project) =>
    membersNamed(method as Entity, project).flatMap((member) => ownerOf(member) ?? []),
  );
  const fitting = await program.settle(job, owners, (owner) => (satisfies(owner, type) ? [byShape(owner)] : []));
  return [...named, ...fitting];
};

/** The concrete types nearest below it, however many interfaces lie between. */
const implementorsOfType: Search = async (tracing, type, projects) => {
  const implementors: Relative[] = [];
  const contracts = new Set([type]);
  for (const contract of contracts) {
    for (const found of await subtypesOfType(tracing, contract, projects)) {
      if (found.entity.isAbstract) contracts.add(found.entity);
      else implementors.push(found);
    }
  }
  return implementors;
};

function relatedMethods(isRelated: (other: Entity, method: Entity) => boolean): Search {
  return async ({ job, program }, method, projects) => {
    const homes = await program.ask(job, () => {
      const owner = ownerOf(method);
      return (owner ? ancestryOf(owner) : []).flatMap(relativeOf).map(({ entity }) => entity.file.project);
    });
    const others = await program.settle(job, [...new Set([...projects, ...homes])], (project) => [
      ...membersNamed(method, project),
    ]);
    const confidence = method.file.rules.isStructural ? "likely" : "exact";
    return program.settle(job, others, (entity): Relative[] =>
      isRelated(entity, method) ? [{ entity, confidence }] : [],
    );
  };
}

function stepBy(ofType: Search, ofMethod: Search): Step {
  return async (tracing, target) => {
    const { job, program } = tracing;
    const projects = await projectsSeeing(tracing, target.project);
    const links: Link[] = [];
    for (const entity of await program.ask(job, () => entitiesOf(program, target))) {
      const search = isType(entity) ? ofType : isMember(entity) ? ofMethod : undefined;
      for (const found of (await search?.(tracing, entity, projects)) ?? [])
        links.push(linkTo(found.entity, found.confidence));
    }
    return links;
  };
}

const isInContract = (method: Entity): boolean => ownerOf(method)?.isAbstract === true;

export const basesOf = stepBy(
  basesOfType,
  relatedMethods((other, method) => overrides(method, other)),
);
export const interfacesOf = stepBy(
  interfacesOfType,
  relatedMethods((other, method) => isInContract(other) && overrides(method, other)),
);
export const subtypesOf = stepBy(subtypesOfType, relatedMethods(overrides));
export const implementorsOf = stepBy(
  implementorsOfType,
  relatedMethods((other, method) => !other.isAbstract && overrides(other, method)),
);
