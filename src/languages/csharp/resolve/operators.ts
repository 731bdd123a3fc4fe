// What the operators of C# give, and what a loop over a collection yields.
import { argumentsOf } from "../../../graph/trace/resolve/ancestry.ts";
import { resultOfMember } from "../../../graph/trace/resolve/calls.ts";
import { valueAt, valueOfMeaning } from "../../../graph/trace/resolve/evaluate.ts";
import { argsOf, fitOf, isKnown, isOptionalValue, lineOf } from "../../../graph/trace/resolve/fit.ts";
import { elementOf, indexInto } from "../../../graph/trace/resolve/library.ts";
import { declaredMembers } from "../../../graph/trace/resolve/members.ts";
import { FIT } from "../../../graph/trace/resolve/scores.ts";
import type { SourceFile } from "../../../graph/trace/resolve/source-file.ts";
import {
  external,
  guessIf,
  isNull,
  type Maybe,
  mapOptions,
  substitute,
  unionOf,
  type Value,
} from "../../shared/resolve/values.ts";
import { type ExprId, INDEX_MEMBER } from "../../shared/usage-form.ts";

/** Arithmetic on two of these gives the later, and at least an `int`. */
const NUMBERS = "sbyte byte short ushort char int uint long ulong float double decimal".split(" ");
const TEXT = /^(?:string|StringBuilder)$/;

const nameOf = (value: Maybe): string => (value?.kind === "external" ? value.name : "");

export function operate(file: SourceFile, sign: string, operands: ExprId[]): Maybe {
  if (sign === "0") return external("int");
  if (sign === "[]") return mapOptions(valueAt(file, operands[0]), (items) => indexed(items, operands.slice(1), file));
  const values = operands.map((id) => valueAt(file, id));
  const [word, detail = ""] = sign.split(" ");
  if (word === "labels")
    return values[0]?.kind === "external" ? { ...values[0], labels: detail.split(",") } : values[0];
  if (word === "part") return mapOptions(values[0], (whole) => partOf(whole, Number(detail)));
  if (sign === "ref") return values[0];
  if (sign === "?:") return commonType(values, file);
  if (sign === "each") return mapOptions(values[0], (items) => yielded(items, file));
  const [left, right] = values;
  if (sign === "+" && values.some((value) => nameOf(value) === "string")) return external("string");
  if (sign === "-" && nameOf(left).startsWith("DateTime") && nameOf(right).startsWith("DateTime"))
    return external("TimeSpan");
  const declared = values
    .map((value) => value?.kind === "instance" && resultOfMember(file, value, `operator${sign}`, operands))
    .find(Boolean);
  if (declared) return declared;
  const ranks = (sign === "<<" || sign === ">>" ? [left] : values).map((value) => NUMBERS.indexOf(nameOf(value)));
  if (ranks[0] === -1) return left;
  const widest = NUMBERS[Math.max(NUMBERS.indexOf("int"), ...ranks)] as string;
  return guessIf(!values.every(isKnown), external(widest));
}

/** The type of the branch to which the others convert. */
function commonType(branches: Maybe[], { rules: { library } }: SourceFile): Maybe {
  const known = branches.filter(isKnown).filter((value) => !isNull(value));
  const widest = known.find((type) => known.every((other) => fitOf(other, type, library) > FIT.possible));
  if (!widest) return unionOf(branches);
  const isLifted = branches.some(isNull) && !isOptionalValue(widest, library) && library.nullable?.wraps(widest);
  return guessIf(!branches.every(isKnown), isLifted ? external("Nullable", widest) : widest);
}

function propertyOf(object: Value, name: string, from: SourceFile): Maybe {
  return unionOf(declaredMembers(object, { name, space: "value", from }).map(valueOfMeaning));
}

/** The library's collections that a type is, or derives from. */
function collectionsOf(items: Value, file: SourceFile): Value[] {
  return lineOf(items, file.rules.library).filter((type) => type.kind === "external" && type.args.length > 0);
}

function yielded(items: Value, file: SourceFile): Maybe {
  if (nameOf(items) === "string") return external("char");
  const enumerator = items.kind === "instance" ? resultOfMember(file, items, "GetEnumerator") : undefined;
  const current =
    enumerator?.kind === "instance" ? propertyOf(enumerator, "Current", file) : enumerator && argsOf(enumerator)[0];
  // A nested enumerator speaks of the collection's type parameter, which the collection's interfaces fill in.
  const held = items.kind === "instance" ? substitute(current, argumentsOf(items)) : current;
  if (held && held.kind !== "generic") return held;
  return (
    collectionsOf(items, file)
      .map((type) => elementOf(file, type))
      .find(Boolean) ?? current
  );
}

/** What a deconstruction gives: a part of a tuple, what `Deconstruct` hands out, or a record's parameter. */
function partOf(whole: Value, position: number): Maybe {
  if (whole.kind === "external")
    return /^(?:Value)?tuple$|^KeyValuePair$/i.test(whole.name) ? whole.args[position] : undefined;
  if (whole.kind !== "instance") return undefined;
  const { file, members } = whole.type;
  const [method, other] = file.declaredIn(members, "Deconstruct");
  const parts = method
    ? file.entitiesAt(method.parameters)
    : file.entities.filter(({ scope, kind }) => scope === members && kind === "variable");
  return guessIf(other !== undefined, substitute(valueAt(file, parts[position]?.type), argumentsOf(whole)));
}

function indexed(items: Value, keys: ExprId[], file: SourceFile): Maybe {
  if (TEXT.test(nameOf(items))) return external("char");
  const own = items.kind === "external" ? undefined : resultOfMember(file, items, INDEX_MEMBER, keys);
  return own ?? collectionsOf(items, file).map(indexInto).find(Boolean);
}
