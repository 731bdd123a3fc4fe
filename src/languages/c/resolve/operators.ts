// What the operators of C and C++ give, and the qualifiers that usage.ts records as operators.

import { argumentsOf } from "../../../graph/trace/resolve/ancestry.ts";
import { resultOfMember } from "../../../graph/trace/resolve/calls.ts";
import { valueAt } from "../../../graph/trace/resolve/evaluate.ts";
import type { SourceFile } from "../../../graph/trace/resolve/source-file.ts";
import {
  constant,
  type External,
  external,
  guessIf,
  type Maybe,
  mapOptions,
  substitute,
  type Value,
} from "../../shared/resolve/values.ts";
import { type ExprId, hasModifier, isMention } from "../../shared/usage-form.ts";
import { SMALL_NUMBERS, WIDE_NUMBERS } from "../numbers.ts";
import { heldBy, itemOf, partOf, subscriptOf, withCharacters } from "./library.ts";
import { specialized, withBases } from "./templates.ts";

export const isNumber = (value: Value): boolean =>
  value.kind === "external" && !value.pointers && (SMALL_NUMBERS.has(value.name) || WIDE_NUMBERS.includes(value.name));

export const isPlainEnum = (value: Value): boolean =>
  value.kind === "instance" && !value.pointers && hasModifier(value.type, "enum");

export function operate(file: SourceFile, sign: string, [first, ...others]: ExprId[]): Maybe {
  if (sign === "0") return external("int");
  return mapOptions(valueAt(file, first), (value) => {
    if (sign.startsWith("part ")) return partAt(value, Number(sign.slice(5)));
    switch (sign) {
      case "const":
        return value.kind === "class" ? { ...value, of: constant(value.of) } : constant(value);
      case "expansion":
        return value;
      case "basic":
        return withCharacters(value);
      case "copy":
        return value.pointers ? value : { ...value, isConst: false };
      case "address":
        return value.kind === "function" ? value : { ...value, pointers: (value.pointers ?? 0) + 1 };
      case "object":
        return { ...value, isTemporary: isRvalue(file, first) };
      case "specialized":
        return specialized(value, file);
      case "deref":
        return dereferenced(value, file);
      case "->":
        return throughArrow(value, file);
      case "each":
        return elementOf(value, file);
      case "[]":
        if (value.pointers) return dereferenced(value, file);
        return value.kind === "external" ? subscriptOf(value) : subscripted(value, others, file);
      default:
        return arithmetic(file, sign, value, others);
    }
  });
}

/** What a structured binding or `std::get` gives. */
function partAt(whole: Value, position: number): Maybe {
  if (whole.kind === "external") return partOf(whole, whole.args[whole.name === "array" ? 0 : position]);
  if (whole.kind !== "instance") return undefined;
  const { file, members } = whole.type;
  const field = file.entities.filter(({ scope, kind }) => scope === members && kind === "variable")[position];
  return partOf(whole, substitute(valueAt(file, field?.type), argumentsOf(whole)));
}

/** The library's container that a class derives from. */
const containerOf = (value: Value): External | undefined =>
  withBases(value).find((base): base is External => base.kind === "external" && base.args.length > 0);

function subscripted(items: Value, keys: ExprId[], file: SourceFile): Maybe {
  const container = containerOf(items);
  return resultOfMember(file, items, "operator[]", keys) ?? (container && partOf(items, subscriptOf(container)));
}

function dereferenced(value: Value, file: SourceFile): Maybe {
  if (value.pointers) return { ...value, pointers: value.pointers - 1 };
  if (value.kind === "external") return heldBy(value);
  return value.kind === "instance" ? resultOfMember(file, value, "operator*") : value;
}

function throughArrow(value: Value, file: SourceFile): Maybe {
  if (value.pointers || value.kind !== "instance") return dereferenced(value, file);
  const pointer = resultOfMember(file, value, "operator->");
  if (pointer?.kind === "external" && !pointer.pointers) return heldBy(pointer);
  return pointer ? { ...pointer, pointers: 0 } : value;
}

function elementOf(items: Value, file: SourceFile): Maybe {
  if (items.pointers) return dereferenced(items, file);
  if (items.kind === "external") return itemOf(items);
  const [begin, container] = [resultOfMember(file, items, "begin"), containerOf(items)];
  if (!begin && container) return partOf(items, itemOf(container));
  return mapOptions(begin, (iterator) => dereferenced(iterator, file));
}

function arithmetic(file: SourceFile, sign: string, left: Value, others: ExprId[]): Maybe {
  const right = valueAt(file, others[0]);
  if (left.pointers) {
    if (sign === "-" && right?.pointers) return external("long");
    if (right?.kind === "external" && /^w?string$/.test(right.name)) return { ...right, isConst: false };
    return right?.kind === "instance" && !isPlainEnum(right) && !right.pointers ? operate(file, "copy", others) : left;
  }
  if (!isNumber(left) && !isPlainEnum(left)) {
    const own = left.kind === "instance" ? resultOfMember(file, left, `operator${sign}`, others) : undefined;
    return own ?? { ...left, isConst: false };
  }
  const rankOf = (value: Value): number =>
    value.kind === "external" ? Math.max(0, WIDE_NUMBERS.indexOf(value.name)) : 0;
  const promoted = (rank: number): Value => external(WIDE_NUMBERS[rank] as string);
  if (others.length === 0 || sign === "<<" || sign === ">>") return promoted(rankOf(left));
  if (!right || (right.kind === "external" && right.name === "")) return guessIf(true, promoted(rankOf(left)));
  if (!isNumber(right) && !isPlainEnum(right)) return right;
  return guessIf(right.isGuess, promoted(Math.max(rankOf(left), rankOf(right))));
}

/** Whether a value is a temporary, or has been moved from; undefined if that is not known. */
export function isRvalue(file: SourceFile, id: ExprId | undefined): boolean | undefined {
  const expr = file.expr(id);
  if (isMention(expr)) return false;
  if (expr?.[0] === "new" || expr?.[0] === "builtin" || expr?.[0] === "declared") return true;
  if (expr?.[0] === "operator") return /^(?:deref|\[\])$/.test(expr[1]) ? false : /^[0+]$/.test(expr[1]) || undefined;
  const called = expr?.[0] === "call" ? valueAt(file, expr[1]) : undefined;
  if (called?.kind === "external") return /^(?:move|string|substr|str|to_string)$/.test(called.name) || undefined;
  if (called?.kind !== "function") return called?.kind === "class" || undefined;
  const byReference = called.overloads.filter((each) => hasModifier(each, "&")).length;
  return byReference === 0 ? true : byReference === called.overloads.length ? false : undefined;
}
