// The verdict on one mention: which declarations it refers to, and how surely.

import { areAkin } from "../../../languages/shared/resolve/all.ts";
import { type Meaning, optionsOf } from "../../../languages/shared/resolve/values.ts";
import { type ExprId, type Invocation, isMention, type Mention, SPREAD } from "../../../languages/shared/usage-form.ts";
import { roleOf } from "../../../syntax/file-role.ts";
import type { Confidence } from "../link.ts";
import { accepts, passesReceiver, takes } from "./arguments.ts";
import { interceptedAt, mayRunOverride, reachedAt } from "./dispatch.ts";
import { valueAt } from "./evaluate.ts";
import { isCommonMethod } from "./library.ts";
import { constructorsOf, membersOf } from "./members.ts";
import { meaningsOf } from "./names.ts";
import { chooseOverload, sameParameters } from "./overloads.ts";
import { overrides } from "./overriding.ts";
import { methodByReceiverName } from "./receiver-name.ts";
import { type Entity, isMember, type SourceFile } from "./source-file.ts";

export interface Verdict {
  /** `rivals` are the overloads, itself among them, that fit equally well. `isReached` if it was found in an object that reaches the receiver. */
  referents: { entity: Entity; confidence: Confidence; rivals?: Entity[]; isReached?: boolean }[];
  /** It may refer to something else of that name. */
  isOpen: boolean;
}

/** With more definitions of a name than this, no one of them is worth a guess. */
const MAX_CANDIDATES = 12;
const SHORTEST_GUESS = 3;
const MAX_ALIASES = 6;
const COMPOUND_NAME = /[a-z][A-Z]|[a-z]_[a-z]/;

export function verdictOn(file: SourceFile, id: ExprId): Verdict {
  return file.verdicts.getOrInsertComputed(id, () => {
    const verdict = judge(file, id);
    if (!file.rules.dispatchesWidely || file.expr(file.callOf(id))?.[0] !== "call") return verdict;
    const known = new Set(verdict.referents.map(({ entity }) => entity));
    const others = reachedAt(file, id, !verdict.isOpen && verdict.referents[0]?.confidence === "exact");
    const before = interceptedAt(file, id, [...known, ...others]);
    const reached = new Set([...others, ...before]).difference(known);
    const referents = [...reached].map((entity) => ({ entity, confidence: "likely" as const, isReached: true }));
    const bound = verdict.referents.map((each) =>
      each.confidence === "exact" && (before.length > 0 || mayRunOverride(file, id, each.entity))
        ? { ...each, confidence: "likely" as const }
        : each,
    );
    return { ...verdict, referents: [...bound, ...referents] };
  });
}

function judge(file: SourceFile, id: ExprId): Verdict {
  const call = file.expr(file.callOf(id)) as Invocation | undefined;
  const meanings = meaningsOf(file, id);
  const declared = meanings.filter(({ entities }) => entities.length > 0);
  if (declared.length === 0) {
    const isOutside = meanings.length > 0 && !(file.rules.isLoose && file.expr(id)?.[0] === "member");
    if (isOutside && !meanings.some(({ isGuess, value }) => isGuess || value?.isGuess))
      return { referents: [], isOpen: false };
    const only = onlyCandidate(file, file.expr(id) as Mention, call, isOutside);
    // A name is weak evidence against the other classes, so the mention stays open.
    const named = only.length > 0 ? only : methodByReceiverName(file, file.expr(id) as Mention, call);
    return { referents: named.map((entity) => ({ entity, confidence: "likely" })), isOpen: only.length === 0 };
  }
  const isOne = new Set(declared.map(({ entities }) => entities[0])).size === 1;
  const referents = declared.flatMap((meaning) => {
    const confidence = isOne && !meaning.isGuess ? "exact" : "likely";
    return [meaning, ...aliasedBy(meaning, call)].flatMap((step) =>
      narrowed(file, step, call, step.isGuess ? "likely" : confidence),
    );
  });
  if (call) referents.push(...constructed(file, id, call, referents[0]?.confidence ?? "name"));
  return { referents, isOpen: referents.length === 0 || declared.some(({ isGuess }) => isGuess) };
}

/** Of a meaning's overloads, those that the arguments pick. */
function narrowed(
  file: SourceFile,
  meaning: Meaning,
  call: Invocation | undefined,
  confidence: Confidence,
): Verdict["referents"] {
  const { entities, isExtension, receiver, generics } = meaning;
  const overloads = entities.filter(({ kind }) => kind === "function");
  const { isLoose, redeclarations } = overloads[0]?.file.rules ?? {};
  if (isLoose) return overloads.map((entity) => ({ entity, confidence: overloads.length > 1 ? "likely" : confidence }));
  const args = { file, ids: call?.[2] ?? [SPREAD], typeArgs: call?.[3] };
  // The overload that does take these arguments is inherited from outside the workspace.
  if (
    file.rules.overloads === "inherited" &&
    overloads.length > 0 &&
    !overloads.some((each) => accepts(each, args, { isExtension }))
  )
    return [];
  const choice = areOverloads(overloads)
    ? chooseOverload({ kind: "function", overloads, isExtension, receiver, generics }, args)
    : undefined;
  const withOthers = (entity: Entity): Entity[] => [entity, ...(redeclarations?.(entity, file) ?? [])];
  return (choice?.chosen ?? entities).flatMap((declared) => {
    const all = withOthers(declared);
    const isSure =
      (choice?.isSure ?? true) && new Set(all.flatMap(({ file, isAbstract }) => (isAbstract ? [] : [file]))).size <= 1;
    const rivals = choice?.chosen.filter((other) => other !== declared && !areTwins(declared, other));
    return all.map((entity) => ({
      entity,
      confidence: isSure ? confidence : "likely",
      rivals: rivals && [entity, ...rivals],
    }));
  });
}

function areOverloads(functions: Entity[]): boolean {
  const rules = functions[0]?.file.rules;
  return functions.length > 1 && rules?.overloads !== undefined && (rules.areOverloads?.(functions) ?? true);
}

/** The same method in two branches of an `#if`, or a declaration and its body for one platform. */
function areTwins(a: Entity, b: Entity): boolean {
  const isPair =
    a.file === b.file ? a.scope === b.scope : a.isAbstract !== b.isAbstract && !isMember(a) && !isMember(b);
  return isPair && sameParameters(a, b) && sameParameters(b, a);
}

/** What calling a variable calls, when it was only ever given one named function. */
function aliasedBy(meaning: Meaning, call: Invocation | undefined): Meaning[] {
  const steps: Meaning[] = [];
  for (let step: Meaning | undefined = meaning; step && steps.length < MAX_ALIASES; ) {
    const [variable, ...others]: Entity[] = step.entities;
    const [given, ...later] = variable?.kind === "variable" && !variable.isImplied ? (variable.values ?? []) : [];
    if (!variable || given === undefined || others.length + later.length > 0) break;
    const expr = variable.file.expr(given);
    const inPlace = expr?.[0] === "declared" ? variable.file.entity(expr[1]) : undefined;
    const isAlias = isMention(expr) && (call !== undefined || expr[1] === variable.name || variable.name === "default");
    let next: Meaning[] = inPlace ? [{ entities: [inPlace] }] : isAlias ? meaningsOf(variable.file, given) : [];
    if (call && expr?.[0] === "module") {
      next = membersOf(valueAt(variable.file, given), { name: "default", space: "call", from: variable.file });
    }
    step = next.length === 1 ? next[0] : undefined;
    if (step) steps.push(step);
  }
  return steps;
}

function constructed(file: SourceFile, id: ExprId, call: Invocation, confidence: Confidence): Verdict["referents"] {
  return optionsOf(valueAt(file, id)).flatMap((called) => {
    if (called.kind !== "class" || called.of.kind !== "instance" || called.of.pointers) return [];
    const entities = constructorsOf(called.of);
    return [{ entity: called.of.type, confidence }, ...narrowed(file, { entities }, call, confidence)];
  });
}

/** The one definition in the project that fits a mention which could not be bound. */
function onlyCandidate(
  file: SourceFile,
  [op, name]: Mention,
  call: Invocation | undefined,
  isOutside: boolean,
): Entity[] {
  const { isLoose, isLinkable, macroSuffix, callsMethodsBare } = file.rules;
  if (op === "member" && (name.length < SHORTEST_GUESS || isCommonMethod(name, file))) return [];
  if (isOutside && op === "name") return [];
  // What a library gave back is seldom ours, and a plain word may well be one of its members.
  const mayBeLibrary = isOutside || (file.rules.isTyped && op === "member");
  if ((mayBeLibrary || !call) && !COMPOUND_NAME.test(name)) return [];
  const { index } = file.modules;
  const isTest = roleOf(file.path) === "test";
  const paths = file
    .definitionsNamed(macroSuffix && name.endsWith(macroSuffix) ? name.slice(0, -macroSuffix.length) : name)
    .filter(({ path, definition }) => op === "member" || path === file.path || isLinkable(path, definition))
    .map(({ path }) => path)
    .filter((path) => areAkin(index.fileAt(path)?.language, file.language) && (isTest || roleOf(path) !== "test"));
  if (paths.length > MAX_CANDIDATES) return [];
  const mayBeMethod = call !== undefined && callsMethodsBare === true && !isCommonMethod(name, file);
  const fits = (entity: Entity): boolean => {
    if (entity.kind === "import" || entity.isImplied) return false;
    const isReachable =
      op === "member"
        ? isMember(entity) || isLoose === true || entity.receiver !== undefined
        : entity.file.scope(entity.scope)?.kind === "module" || (mayBeMethod && isMember(entity));
    return (
      isReachable &&
      (!call ||
        (entity.kind === "function"
          ? takes(entity, call[2], { isExtension: op === "member" && passesReceiver(entity) })
          : !entity.file.rules.isTyped))
    );
  };
  const fitting = file.program.filesAt(file.project, paths).flatMap((other) => other.named(name).filter(fits));
  const bodies = isLoose || file.rules.redeclarations ? fitting.filter(({ isAbstract }) => !isAbstract) : fitting;
  // Methods that all override one of them are one method, as far as a caller can tell.
  const root =
    file.rules.dispatchesWidely && bodies.length > 1 && COMPOUND_NAME.test(name)
      ? bodies.find((base) => bodies.every((other) => other === base || overrides(other, base)))
      : undefined;
  if (root) return [root];
  const [first] = bodies;
  const isOne = bodies.every((entity) => entity.file === first?.file && entity.scope === first.scope);
  return isOne && (bodies.length === 1 || !first?.file.rules.overloads) ? fitting : [];
}
