// What an expression or a declaration is: the inference of types.

import {
  external,
  guessIf,
  identityOf,
  isNull,
  type Maybe,
  type Meaning,
  mapOptions,
  optionsOf,
  substitute,
  unionOf,
  type Value,
} from "../../../languages/shared/resolve/values.ts";
import {
  type Expr,
  type ExprId,
  INDEX_MEMBER,
  NEW_MEMBER,
  NONE,
  type ScopeId,
} from "../../../languages/shared/usage-form.ts";
import { enumOf, inherits, parametersOf, partsOf, supertypesOf } from "./ancestry.ts";
import {
  callbackParameter,
  callbackReceiver,
  expectedArgument,
  resultOfCall,
  resultOfMember,
  returnOf,
} from "./calls.ts";
import { isOptionalValue } from "./fit.ts";
import { elementOf, indexInto, unwrapped } from "./library.ts";
import { declaredMembers } from "./members.ts";
import { meaningsOf, settled } from "./names.ts";
import type { Entity, SourceFile } from "./source-file.ts";

export function valueAt(file: SourceFile, id: ExprId | undefined): Maybe {
  const expr = file.expr(id);
  return expr && file.program.memo.answer(file.values, id as ExprId, () => evaluate(file, id as ExprId, expr));
}

function evaluate(file: SourceFile, id: ExprId, expr: Expr): Maybe {
  const of = (part: ExprId): Maybe => valueAt(file, part);
  switch (expr[0]) {
    case "name":
    case "member":
      return unionOf(meaningsOf(file, id).map(valueOfMeaning));
    case "call":
    case "new":
      return resultOfCall(file, expr);
    case "instance":
      return instantiate(file, of(expr[1]), expr[2].map(of));
    case "builtin":
      return external(expr[1], ...expr[2].map(of));
    case "module":
      return { kind: "package", from: file, source: expr[1] };
    case "declared":
      return valueOfEntity(file.entity(expr[1]) as Entity);
    case "self":
      return selfOf(file, expr[1]);
    case "either":
      return unionOf(expr[1].map(of));
    case "agreed":
      return expr[1].map(of).find((value) => value && !isNull(value));
    case "narrowed":
      return narrow(of(expr[1]), of(expr[2]));
    case "tested":
      return tested(of(expr[1]), of(expr[2]));
    case "super":
      return mapOptions(of(expr[1]), (self) => {
        const object = self.kind === "class" ? self.of : self;
        return object.kind === "instance" ? { ...object, isSuper: true } : undefined;
      });
    case "classOf":
      return mapOptions(of(expr[1]), (instance) => ({ kind: "class", of: instance, parameters: [] }));
    case "fixed":
      return mapOptions(of(expr[1]), (type) =>
        type.kind === "class" && type.of.kind === "instance" ? { ...type, of: { ...type.of, isSelf: false } } : type,
      );
    case "element":
      return mapOptions(of(expr[1]), (items) => elementOf(file, substanceOf(items)));
    case "index":
      return mapOptions(of(expr[1]), (items) => indexed(file, substanceOf(items)));
    case "unwrap":
      return mapOptions(of(expr[1]), (wrapper) => unwrapped(file, wrapper));
    case "nullable": {
      const [type, { nullable }] = [of(expr[1]), file.rules.library];
      return type && nullable?.wraps(type) ? external(nullable.name, type) : type;
    }
    case "present":
      return mapOptions(of(expr[1]), (value) => (isOptionalValue(value, file.rules.library) ? value.args[0] : value));
    case "item":
      return mapOptions(of(expr[1]), (tuple) => itemOf(tuple, expr[2]));
    case "expected":
      return expectedArgument(file, expr[1], expr[2]);
    case "parameter":
      return callbackParameter(file.entity(expr[1]), expr[2]);
    case "receiver":
      return callbackReceiver(file.entity(expr[1]) as Entity);
    case "operator":
      return file.rules.operate?.(file, expr[1], expr[2]);
    case "labelled":
    case "keyed":
      return of(expr[1]);
  }
}

/** What a defined type such as `type Params []Param` is made of. */
export function substanceOf(value: Value): Value {
  const isDefined = value.kind === "instance" && value.type.kind === "type";
  return (isDefined && valueAt(value.type.file, value.type.type)) || value;
}

function indexed(file: SourceFile, object: Value): Maybe {
  const { indexMethod, separatesStatics } = file.rules;
  if (object.kind === "class" && separatesStatics && indexMethod)
    return resultOfMember(file, object, indexMethod) ?? guessIf(true, object.of);
  // A generic class or function that is given type arguments.
  if (object.kind === "class" || object.kind === "function") return object;
  if (object.kind !== "instance") return indexInto(object);
  const indexers = declaredMembers(object, { name: INDEX_MEMBER, space: "value", from: file });
  if (indexers.length > 0) return unionOf(indexers.map(valueOfMeaning));
  return indexMethod ? resultOfMember(file, object, indexMethod) : undefined;
}

function itemOf(tuple: Value, position: number): Maybe {
  if (tuple.kind === "instance" && supertypesOf(tuple.type).some((base) => identityOf(base) === "NamedTuple")) {
    const { file, members } = tuple.type;
    const field = file.entities.filter(({ scope, kind }) => scope === members && kind === "variable")[position];
    return field && valueOfEntity(field);
  }
  if (tuple.kind !== "external") return undefined;
  return /^(?:tuple|result|keyvaluepair|pair|triple|entry)$/i.test(tuple.name)
    ? tuple.args[position]
    : indexInto(tuple);
}

/** A matched value as the variant or struct of its pattern, keeping its type arguments. */
function narrow(value: Maybe, to: Maybe): Maybe {
  if (to?.kind !== "instance") return undefined;
  if (value?.kind !== "instance") return to;
  return value.type === (enumOf(to.type) ?? to).type ? { ...value, type: to.type, isSelf: false } : to;
}

/** A test for a subclass replaces what was known. One for an interface, or for a type from outside, adds to it. */
function tested(value: Maybe, type: Maybe): Maybe {
  const known = optionsOf(value).filter((option) => option.kind === "instance");
  if (type?.kind !== "instance") return unionOf([type, ...known.map((option) => guessIf(value?.isGuess, option))]);
  if (value?.kind === "instance" && !value.isGuess && inherits(value.type, type.type)) return value;
  const beside = known.filter((option) => option.type !== type.type && !inherits(type.type, option.type));
  return type.type.isAbstract && value?.kind === "instance" ? unionOf([type, ...beside]) : type;
}

/** A value of a type. */
export function instantiate(file: SourceFile, type: Maybe, args: Maybe[]): Maybe {
  return mapOptions(settled(type), (option) => {
    switch (option.kind) {
      case "class": {
        const given = new Map<Entity, Maybe>();
        // A default may name an earlier parameter.
        for (const [at, each] of option.parameters.entries())
          given.set(each, args[at] ?? substitute(defaultOf(each), given));
        return substitute(option.of, given);
      }
      case "external": {
        const { nestedType, synonyms } = file.rules.library;
        const holder = option.holder?.kind === "class" ? option.holder.of : undefined;
        const nested = holder?.kind === "external" ? nestedType?.(holder, option.name) : undefined;
        return nested ?? external(synonyms?.get(option.name) ?? option.name, ...(args.length > 0 ? args : option.args));
      }
      case "function":
        return { kind: "instance", type: option.overloads[0] as Entity, args: [] };
      case "instance":
        return resultOfMember(file, option, NEW_MEMBER);
      default:
        return undefined;
    }
  });
}

function defaultOf({ file, values }: Entity): Maybe {
  return valueAt(file, values?.[0]);
}

/** `this`, inside a scope of members. */
export function selfOf(file: SourceFile, members: ScopeId): Maybe {
  const scope = file.scope(members);
  const owner = file.entity(scope?.owner);
  const self = owner ? ownInstance(owner) : valueAt(file, scope?.extends);
  return self?.kind === "instance" ? { ...self, isSelf: true } : self;
}

function ownInstance(part: Entity): Value {
  const [type = part] = part.file.rules.partsOf || part.isPartial ? partsOf(part) : [];
  const parameters = parametersOf(part.file.rules.partsOf ? type : part);
  return { kind: "instance", type, args: parameters.map((parameter) => ({ kind: "generic", parameter })) };
}

export function valueOfMeaning({ entities, value, receiver, generics, isGuess, isExtension }: Meaning): Maybe {
  const overloads = entities.filter(({ kind, isGetter }) => kind === "function" && !isGetter);
  if (overloads.length > 0) return { kind: "function", overloads, receiver, generics, isGuess, isExtension };
  if (entities.length === 0) return guessIf(isGuess, value);
  const typed = entities.find(({ type }) => type !== undefined);
  const sources = typed ? [typed] : entities[0]?.kind === "type" ? entities.slice(0, 1) : entities;
  const held = substitute(unionOf(sources.map(valueOfEntity)), generics, receiver);
  const isOfClass = receiver && sources.every(({ isImplied }) => !isImplied);
  return guessIf(
    isGuess,
    (isOfClass && held && sources[0]?.file.rules.readAttribute?.(held, receiver, sources[0])) || held,
  );
}

export function valueOfEntity(entity: Entity): Maybe {
  const { file } = entity;
  return file.program.memo.answer(file.values, entity, (): Maybe => {
    switch (entity.kind) {
      case "function":
        return entity.isGetter ? returnOf(entity) : { kind: "function", overloads: [entity] };
      case "type":
        return { kind: "class", of: ownInstance(entity), parameters: parametersOf(entity) };
      case "generic":
        return { kind: "class", of: { kind: "generic", parameter: entity }, parameters: [] };
      case "alias": {
        const of = valueAt(file, entity.type);
        return of && { kind: "class", of, parameters: file.entitiesAt(entity.generics) };
      }
      case "variable":
        return valueOfVariable(entity);
      default:
        if (entity.members !== undefined) return { kind: "namespace", file, scope: entity.members };
        return valueAt(file, entity.values?.[0]);
    }
  });
}

function valueOfVariable(variable: Entity): Maybe {
  const { file, type = NONE, values = [] } = variable;
  if (type !== NONE) return valueAt(file, type);
  const given = values.length > 0 ? unionOf(values.map((value) => valueAt(file, value))) : undefined;
  return file.rules.assignmentDeclares && !variable.isImplied ? amongRebindings(variable, given) : given;
}

/** Which of several assignments reaches a place is not followed, so the last is sure only if the earlier ones agree. */
function amongRebindings(variable: Entity, given: Maybe): Maybe {
  const all = variable.file.declaredIn(variable.scope, variable.name).filter(({ until }) => until === undefined);
  const earlier = all.slice(0, all.indexOf(variable)).findLast(({ kind }) => kind === "variable");
  if (!earlier) return given;
  const before = valueOfEntity(earlier);
  if (!given || isNull(given)) return guessIf(earlier.type === undefined, before);
  return guessIf(!before || before.isGuess || (!isNull(before) && identityOf(before) !== identityOf(given)), given);
}
