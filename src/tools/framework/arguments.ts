import type * as z from "zod";
import { LensError } from "../../base/errors.ts";
import { didYouMean } from "../../base/similarity.ts";
import { clip, quoted } from "../../base/text.ts";
import type { Arguments, Parameter, Tool } from "./define.ts";

/** The names that an agent's own tools use. Each stands for the first of its meanings that the tool takes. */
const ALIASES = new Map([
  ["path", ["relative_path", "path_prefix"]],
  ["pattern", ["query", "glob"]],
]);

/** Coerces what a model or a shell sent to the schema's types, then validates it. */
export function parseArguments<Shape extends z.ZodRawShape>(
  tool: Tool<Shape>,
  raw: unknown,
  isLean = false,
): { args: Arguments<Shape>; names: Set<string> } {
  const given = raw ?? {};
  if (typeof given !== "object" || Array.isArray(given)) {
    throw new LensError(`The arguments of ${tool.name} must be a JSON object of parameters.`);
  }
  const { properties } = tool.inputSchema;
  const coerced: Record<string, unknown> = {};
  for (const [key, sent] of Object.entries(given)) {
    const name = [key, ...(ALIASES.get(key) ?? [])].find((name) => Object.hasOwn(properties, name));
    if (name === undefined) throw unknownParameter(tool.name, key, Object.keys(properties));
    const value = coerce(properties[name] as Parameter, sent);
    const isEmpty = value === "" || (Array.isArray(value) && value.length === 0);
    const meansEmpty = tool.keepsEmpty?.includes(name) && (value === "") === (properties[name]?.type === "string");
    if (value === null || value === undefined || (isEmpty && !meansEmpty)) continue;
    if (name in coerced && coerced[name] !== value)
      throw new LensError(`The parameter "${name}" is given twice, once under another name; keep one.`);
    coerced[name] = value;
  }
  const names = new Set(Object.keys(coerced));
  if (isLean) {
    for (const [name, value] of Object.entries(tool.lean?.defaults ?? {})) coerced[name] ??= value;
    tool.lean?.prepare?.(coerced);
  }
  const result = tool.validator.safeParse(coerced);
  if (result.success) return { args: result.data, names };
  const problems = result.error.issues.map((issue) => {
    const name = String(issue.path[0]);
    return problemWith(name, properties[name] as Parameter, coerced[name], issue);
  });
  throw new LensError([...new Set(problems)].join(" "));
}

function unknownParameter(tool: string, name: string, known: string[]): LensError {
  const takes = known.length > 0 ? known.join(", ") : "none";
  return new LensError(`Unknown parameter ${quoted(name)}.${didYouMean(name, known)} ${tool} takes: ${takes}.`);
}

function coerce(parameter: Parameter, value: unknown): unknown {
  if (parameter.type === "string")
    return typeof value === "number" || typeof value === "boolean" ? String(value) : value;
  if (parameter.type === "array") return coerceList(parameter, value);
  if (typeof value !== "string") return value;
  const text = value.trim().toLowerCase();
  if (parameter.type === "boolean") return text === "true" ? true : text === "false" ? false : value;
  return /^[-+]?\d+(\.\d+)?$/.test(text) ? Number(text) : value;
}

function coerceList(parameter: Parameter, value: unknown): unknown {
  if (value === "" || value === null || value === undefined) return value;
  const items = Array.isArray(value) ? value : (jsonListIn(value) ?? [value]);
  return items.flatMap((item) => {
    if (item === "" || item === null) return [];
    if (typeof item === "number") return String(item);
    // Only a list of enum choices is split at commas, because a glob may contain one.
    return typeof item === "string" && parameter.items?.enum ? item.split(",").map((choice) => choice.trim()) : [item];
  });
}

function jsonListIn(value: unknown): unknown[] | undefined {
  if (typeof value !== "string" || !value.trimStart().startsWith("[")) return undefined;
  try {
    return JSON.parse(value);
  } catch {
    return undefined; // A glob such as `[ab]*`.
  }
}

function problemWith(name: string, parameter: Parameter, value: unknown, issue: z.core.$ZodIssue): string {
  if (value === undefined) return `The parameter \`"${name}"\` is required: ${parameter.description}.`;
  const expected = issue.code === "custom" ? issue.message : `it must be ${expectationOf(parameter)}`;
  return `Invalid \`"${name}"\` ${clip(JSON.stringify(value), 80)}: ${expected}.`;
}

/** What a parameter takes, in words. */
export function expectationOf({ type, items, enum: choices, minimum, maximum }: Parameter): string {
  if (choices) return `one of ${choices.join(", ")}`;
  if (type === "array") return `a list of ${items?.enum?.join(", ") ?? "strings"}`;
  if (type === "boolean") return "true or false";
  if (type === "string") return "a string";
  const range = maximum === undefined ? ` of at least ${minimum ?? 0}` : ` from ${minimum ?? 0} to ${maximum}`;
  return `${type === "integer" ? "an integer" : "a number"}${range}`;
}
