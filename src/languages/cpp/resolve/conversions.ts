// How well a value converts to a type, in the ranks by which C++ picks an overload.
import { argumentsOf } from "../../../graph/trace/resolve/ancestry.ts";
import { valueAt } from "../../../graph/trace/resolve/evaluate.ts";
import { argsOf, isNameless, mayBeSame } from "../../../graph/trace/resolve/fit.ts";
import { constructorsOf } from "../../../graph/trace/resolve/members.ts";
import { FIT, STEP } from "../../../graph/trace/resolve/scores.ts";
import type { Entity } from "../../../graph/trace/resolve/source-file.ts";
import { SMALL_NUMBERS } from "../../c/numbers.ts";
import { POINTERS } from "../../c/resolve/library.ts";
import { isNumber, isPlainEnum } from "../../c/resolve/operators.ts";
import { withBases } from "../../c/resolve/templates.ts";
import { type External, identityOf, isNull, type Maybe, substitute, type Value } from "../../shared/resolve/values.ts";

export const RANK = {
  exact: FIT.same,
  promotion: 3.5,
  conversion: FIT.subtype,
  toBool: 2.5,
  userDefined: FIT.converted,
};

/** Standard types of which it is known what converts to them. */
const STANDARD =
  /^(?:w?string(?:_view)?|vector|list|deque|array|(?:unordered_)?(?:multi)?(?:map|set)|pair|tuple|function|optional|initializer_list|va_list|nullptr_t|void|FILE|\w+_ptr|\w*stream)$/;

const nameOf = (value: Value): string => (value.kind === "external" ? value.name : "");

/** A library's type that may be another name for anything. */
const isOpaque = (value: Value): boolean =>
  value.kind === "external" && !isNull(value) && !isNumber({ ...value, pointers: 0 }) && !STANDARD.test(value.name);

export function rankOf(actual: Value, declared: Value): number {
  const standard = standardRank(actual, declared);
  if (standard > FIT.possible) return standard;
  return convertsByUser(actual, declared) ? RANK.userDefined : standard;
}

function standardRank(actual: Value, declared: Value): number {
  const [given, wanted] = [actual.pointers ?? 0, declared.pointers ?? 0];
  if (declared.kind === "generic" && given >= wanted)
    return wanted > 0 && declared.isConst && !actual.isConst ? RANK.exact - STEP : RANK.exact;
  if (isNameless(declared) && identityOf(actual) !== identityOf(declared)) return FIT.anything;
  if (actual.kind === "function")
    return nameOf(declared) === "function" ? RANK.conversion : opaqueRank(actual, declared);
  if (isNull(actual)) {
    if (nameOf(declared) === "nullptr_t") return RANK.exact;
    return wanted > 0 || nameOf(declared) === "function" ? RANK.conversion : opaqueRank(actual, declared);
  }
  if (isNumber(declared) && given > 0) return nameOf(declared) === "bool" ? RANK.toBool : FIT.none;
  if (isNumber(declared) && (isNumber(actual) || isPlainEnum(actual))) return numericRank(actual, nameOf(declared));
  if (wanted > 0 && actual.isConst && given > 0 && !declared.isConst) return FIT.none;
  const added = wanted > 0 && declared.isConst && !actual.isConst ? STEP : 0;
  const distance = withBases(actual).findIndex((type) =>
    mayBeSame({ ...type, isGuess: false, pointers: given }, { ...declared, isGuess: false }),
  );
  if (distance >= 0) return (distance === 0 ? RANK.exact : RANK.conversion - distance * 2 * STEP) - added;
  if (wanted === 1 && given > 0 && nameOf(declared) === "void") return (RANK.conversion + RANK.toBool) / 2 - added;
  if (given === wanted && isStreamOf(nameOf(actual), nameOf(declared))) return RANK.conversion;
  return opaqueRank(actual, declared);
}

function numericRank(actual: Value, wanted: string): number {
  const given = nameOf(actual);
  if (given === wanted) return RANK.exact;
  const promoted = given === "float" ? "double" : SMALL_NUMBERS.has(given) || isPlainEnum(actual) ? "int" : undefined;
  return promoted === wanted ? RANK.promotion : RANK.conversion;
}

function isStreamOf(given: string, wanted: string): boolean {
  const [, width, direction] = /^(w?)(i|o|io)stream$/.exec(wanted) ?? [];
  return direction !== undefined && new RegExp(`^${width}(?:${direction}|io)?(?:string|f|)stream$`).test(given);
}

function opaqueRank(actual: Value, declared: Value): number {
  const hasOutsideBase = withBases(actual).some((base) => base !== actual && base.kind === "external");
  if (isOpaque(declared)) return isOpaque(actual) || hasOutsideBase ? FIT.anything : FIT.unlikely;
  if (declared.kind !== "external") return FIT.none;
  return isOpaque(actual) || (hasOutsideBase && !isNumber({ ...declared, pointers: 0 })) ? FIT.unlikely : FIT.none;
}

function conversionsOf({ file, members }: Entity): Entity[] {
  return file.entities.filter(
    ({ scope, modifiers }) => scope === members && modifiers?.includes("conversion") && !modifiers.includes("explicit"),
  );
}

/** By one constructor or conversion operator that is not `explicit`. */
function convertsByUser(actual: Value, declared: Value): boolean {
  const converts = (from: Maybe, to: Maybe): boolean =>
    from !== undefined && to !== undefined && standardRank(from, to) > FIT.possible;
  const byOperator = (type: Value): boolean =>
    type.kind === "instance" &&
    type.type.file.program
      .once(conversionsOf, type.type)
      .some(({ file, type: result }) => converts(substitute(valueAt(file, result), argumentsOf(type)), declared));
  if (!actual.pointers && withBases(actual).some(byOperator)) return true;
  if (declared.pointers) return false;
  if (declared.kind === "external") return isMadeFrom(declared, actual);
  if (declared.kind !== "instance") return false;
  return constructorsOf(declared).some(({ file, parameters, modifiers }) => {
    const [first, ...others] = file.entitiesAt(parameters);
    if (modifiers?.includes("explicit") || !others.every(({ isOptional, isRest }) => isOptional || isRest))
      return false;
    const taken = substitute(valueAt(file, first?.type), argumentsOf(declared));
    return taken !== undefined && identityOf(taken) !== declared.type && converts(actual, taken);
  });
}

function isMadeFrom({ name, args: [held] }: External, actual: Value): boolean {
  const given = nameOf(actual) + "*".repeat(actual.pointers ?? 0);
  if (name === "string" || name === "wstring") return given === (name === "string" ? "char*" : "wchar_t*");
  if (name === "string_view") return given === "char*" || given === "string";
  if (name === "wstring_view") return given === "wchar_t*" || given === "wstring";
  if (name === "function") return actual.kind === "instance" && !actual.pointers;
  if (name === "optional") return !held || standardRank(actual, held) > FIT.possible;
  if (!POINTERS.has(name)) return false;
  const [pointee] = argsOf(actual);
  return isNull(actual) || (POINTERS.has(given) && (!held || !pointee || standardRank(pointee, held) > FIT.none));
}
