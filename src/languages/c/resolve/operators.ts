// What the operators of C and C++ give, and the qualifiers that usage.ts records as operators.
import { resultOfMember } from "../../../graph/trace/resolve/calls.ts";
import { valueAt } from "../../../graph/trace/resolve/evaluate.ts";
import type { SourceFile } from "../../../graph/trace/resolve/source-file.ts";
import { constant, external, guessIf, type Maybe, mapOptions, type Value } from "../../shared/resolve/values.ts";
import type { ExprId } from "../../shared/usage-form.ts";
import { SMALL_NUMBERS, WIDE_NUMBERS } from "../numbers.ts";
import { heldBy, itemOf, subscriptOf } from "./library.ts";
import { specialized } from "./templates.ts";

export const isNumber = (value: Value): boolean =>
  value.kind === "external" && !value.pointers && (SMALL_NUMBERS.has(value.name) || WIDE_NUMBERS.includes(value.name));

export const isPlainEnum = (value: Value): boolean =>
  value.kind === "instance" && !value.pointers && value.type.modifiers?.includes("enum") === true;

export function operate(file: SourceFile, sign: string, [first, ...others]: ExprId[]): Maybe {
  if (sign === "0") return external("int");
  return mapOptions(valueAt(file, first), (value) => {
    switch (sign) {
      case "const":
        return value.kind === "class" ? { ...value, of: constant(value.of) } : constant(value);
      case "copy":
        return value.pointers ? value : { ...value, isConst: false };
      case "address":
        return value.kind === "function" ? value : { ...value, pointers: (value.pointers ?? 0) + 1 };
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
        return value.kind === "external" ? subscriptOf(value) : resultOfMember(file, value, "operator[]", others);
      default:
        return arithmetic(file, sign, value, others);
    }
  });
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
  return mapOptions(resultOfMember(file, items, "begin"), (iterator) => dereferenced(iterator, file));
}

function arithmetic(file: SourceFile, sign: string, left: Value, others: ExprId[]): Maybe {
  const right = valueAt(file, others[0]);
  if (left.pointers) {
    if (sign === "-" && right?.pointers) return external("long");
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
