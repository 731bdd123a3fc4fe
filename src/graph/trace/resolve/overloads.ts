// Which of several functions of one name a call means.

import { type Callable, identityOf } from "../../../languages/shared/resolve/values.ts";
import { type Called, fitsOf } from "./applicability.ts";
import { type Arguments, accepts, parametersFor, passesReceiver } from "./arguments.ts";
import { valueAt } from "./evaluate.ts";
import { isNameless } from "./fit.ts";
import { FIT, STEP } from "./scores.ts";
import type { Entity } from "./source-file.ts";

/** Sums of scores that are closer than this are equal. */
const ROUNDING = 1e-9;

export interface Scored {
  overload: Entity;
  fits: number[];
}

export interface Choice {
  /** The best overloads: several when they cannot be told apart. */
  chosen: Entity[];
  /** Those, and the others that would win if what is unknown turned out otherwise. */
  possible: Entity[];
  /** Nothing had to be assumed. */
  isSure: boolean;
}

/** Whether nothing that is known of a call rules a function out, or scores as low as `above`. */
export function isApplicable(overload: Entity, called: Called, args: Arguments, above = FIT.none): boolean {
  return accepts(overload, args, called) && fitsOf(overload, called, args, false).every((fit) => fit > above);
}

export function chooseOverload(called: Callable, args: Arguments, readsLambdas = true): Choice {
  const { overloads, receiver } = called;
  const all = (chosen: Entity[], isSure: boolean): Choice => ({ chosen, possible: chosen, isSure });
  if (overloads.length <= 1) return all(overloads, true);
  const counted = withoutOverridden(overloads).filter((overload) => accepts(overload, args, called));
  if (counted.length <= 1) return all(counted.length === 1 ? counted : overloads, counted.length === 1);
  const scored = counted.map((overload) => ({ overload, fits: fitsOf(overload, called, args, readsLambdas) }));
  const { joinsExtensions, candidatesAmong } = args.file.rules;
  const applicable = scored.filter(({ fits }) => !fits.includes(FIT.none));
  const fitting = applicable.length > 1 && candidatesAmong ? candidatesAmong(applicable, args.file) : applicable;
  // A member that takes the arguments comes before any extension.
  const members = fitting.filter(
    ({ overload, fits }) => overload.receiver === undefined && Math.min(...fits) > FIT.unlikely,
  );
  const viable =
    joinsExtensions && members.length > 0 ? fitting.filter(({ overload }) => overload.receiver === undefined) : fitting;
  const total = (fits: number[]): number => fits.reduce((sum, fit) => sum + fit, 0);
  const best = Math.max(...viable.map(({ fits }) => total(fits)));
  const winners = viable.filter(({ fits }) => best - total(fits) < ROUNDING);
  const [winner] = winners;
  if (!winner) return all(counted, false);
  // An extension comes before one of a wider type.
  const isAsNear = ({ overload }: typeof winner): boolean =>
    !joinsExtensions ||
    (receiver !== undefined && isNameless(receiver)) ||
    extendedBy(overload) === extendedBy(winner.overload);
  const rivals = viable.filter(
    (rival) => isAsNear(rival) && (rival === winner || !surelyBeats(winner.fits, rival.fits)),
  );
  return {
    chosen: winners.filter(isAsNear).map(({ overload }) => overload),
    possible: rivals.map(({ overload }) => overload),
    isSure: rivals.length === 1,
  };
}

export function extendedBy({ file, receiver }: Entity): unknown {
  const type = valueAt(file, receiver);
  return type && (type.kind === "generic" ? type.kind : identityOf(type));
}

/** Whether the win rests on arguments whose types are known. The last score is for the shape of the list. */
function surelyBeats(fits: number[], rival: number[]): boolean {
  const ofArguments = fits.slice(0, -1);
  if (ofArguments.some((fit, at) => fit < (rival[at] as number))) return false;
  if (ofArguments.some((fit, at) => fit > FIT.possible && fit > (rival[at] as number))) return true;
  const isOpen = ofArguments.some((fit) => fit > FIT.possible - 2 * STEP && fit <= FIT.possible);
  return !isOpen && fits.some((fit, at) => fit > (rival[at] as number));
}

/** Overloads come nearest first, so one with the parameters of an earlier one in another type is overridden by it. */
function withoutOverridden(overloads: Entity[]): Entity[] {
  if (overloads[0]?.file.rules.overloads !== "inherited") return overloads;
  return overloads.filter(
    (overload, position) =>
      passesReceiver(overload) ||
      !overloads
        .slice(0, position)
        .some(
          (nearer) =>
            !isBeside(nearer, overload) &&
            extendedBy(nearer) === extendedBy(overload) &&
            sameParameters(nearer, overload),
        ),
  );
}

const isBeside = (a: Entity, b: Entity): boolean => a.file === b.file && a.scope === b.scope;

/** Whether a method has the parameters of one that it may override. A parameter of that one's type matches anything. */
export function sameParameters(method: Entity, inherited: Entity): boolean {
  const [own, theirs] = [parametersFor(method, {}), parametersFor(inherited, {})];
  const matches = ({ file, type }: Entity, at: number): boolean => {
    const [a, b] = [valueAt(file, type), valueAt(inherited.file, theirs[at]?.type)];
    if (method.file.rules.needsLabels && (own[at]?.label ?? own[at]?.name) !== (theirs[at]?.label ?? theirs[at]?.name))
      return false;
    if (!a || !b || (a.kind === "function" && b.kind === "function")) return true;
    if (b.kind !== "generic") return identityOf(a) === identityOf(b);
    return a.kind === "generic" || !inherited.file.entitiesAt(inherited.generics).includes(b.parameter);
  };
  return own.length === theirs.length && own.every(matches) && !method.file.rules.areDistinct?.(method, inherited);
}
