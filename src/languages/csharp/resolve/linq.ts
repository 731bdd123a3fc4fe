// The operators of LINQ that group, pair or fold, which the shared tables cannot describe.
import type { Arguments } from "../../../graph/trace/resolve/arguments.ts";
import { returnOf } from "../../../graph/trace/resolve/calls.ts";
import { valueAt } from "../../../graph/trace/resolve/evaluate.ts";
import { elementOf } from "../../../graph/trace/resolve/library.ts";
import type { SourceFile } from "../../../graph/trace/resolve/source-file.ts";
import { MAP } from "../../shared/resolve/library.ts";
import { type External, external, type Maybe, type Value } from "../../shared/resolve/values.ts";
import type { ExprId } from "../../shared/usage-form.ts";
import { operate } from "./operators.ts";

const OVER_PAIRS = /^(?:Where|Select|SelectMany|Any|All|Count|Sum|First\w*|Single\w*|OrderBy\w*|GroupBy|ToDictionary)$/;

export function elementOfQuery(items: Value): Maybe {
  if (items.kind !== "external") return undefined;
  if (items.name === "IGrouping") return items.args[1];
  if (items.name === "ILookup") return external("IGrouping", ...items.args);
  if (MAP.test(items.name)) return external("KeyValuePair", ...items.args);
  return /^I(?:Ordered)?Queryable$|Bag$/.test(items.name) ? items.args[0] : undefined;
}

/** A dictionary hands its callbacks one pair, and not a key and a value. */
export function callbackOfQuery(holder: External, method: string): Maybe {
  return MAP.test(holder.name) && OVER_PAIRS.test(method) ? external("Func", elementOfQuery(holder)) : undefined;
}

export const elementAt = (file: SourceFile, items: ExprId | undefined): Maybe =>
  items === undefined ? undefined : operate(file, "each", [items]);

/** The callbacks whose parameters come from another argument. */
export function callbackOfCall({ holder, name }: External, { file, ids }: Arguments): Maybe {
  if (holder?.kind !== "external" || ids.length === 0) return undefined;
  const isStatic = /^(?:Array|Assert|Parallel)$/.test(holder.name) && holder.args.length === 0;
  if (isStatic && ids.length > 1 && /^(?:ForEach|All|Collection|Find\w*|Exists|ConvertAll)$/.test(name))
    return external("Action", elementAt(file, ids[0]));
  if (name === "ContinueWith" && holder.name === "Task") return external("Func", holder, undefined);
  // Moq's callbacks take the mocked object.
  if (holder.name === "Mock" && /^(?:Setup|Verify)/.test(name)) return external("Func", holder.args[0], undefined);
  if (name === "Zip" && ids.length === 2)
    return external("Func", elementOf(file, holder), elementAt(file, ids[0]), undefined);
  if (name !== "Aggregate" || ids.length > 2) return undefined;
  const element = elementOf(file, holder);
  return external("Func", ids.length === 2 ? valueAt(file, ids[0]) : element, element, undefined);
}

/** The static methods whose result comes from their arguments. */
export function resultOfStatic(method: string, { file, ids }: Arguments, [written]: Maybe[]): Maybe {
  const first = (): Maybe => written ?? valueAt(file, ids[0]);
  switch (method) {
    case "Interlocked.Exchange":
    case "Interlocked.CompareExchange":
    case "Interlocked.Increment":
    case "Interlocked.Decrement":
    case "Volatile.Read":
      return first();
    case "Array.Find":
    case "Array.FindLast":
      return elementAt(file, ids[0]);
    case "Enumerable.Repeat":
      return external("IEnumerable", first());
    case "Tuple.Create":
      return external("Tuple", ...ids.map((id) => valueAt(file, id)));
    case "KeyValuePair.Create":
      return external("KeyValuePair", ...ids.map((id) => valueAt(file, id)));
    case "Activator.CreateInstance":
      return written ?? external("object");
    case "Task.Run": {
      const work = valueAt(file, ids[0]);
      const result = work?.kind === "function" && work.overloads[0] ? returnOf(work.overloads[0]) : undefined;
      return result?.kind === "external" && result.name === "Task" ? result : result && external("Task", result);
    }
    default:
      return undefined;
  }
}

export function resultOfQuery(items: External, method: string, { file, ids }: Arguments): Maybe {
  const element = items.args.length > 0 ? elementOf(file, items) : undefined;
  if (!element) return undefined;
  const selectedAt = (at: number): Maybe => {
    const selector = valueAt(file, ids[at]);
    if (selector?.kind !== "function") return at > 0 ? element : undefined;
    return selector.overloads[0] && returnOf(selector.overloads[0]);
  };
  switch (method) {
    case "GroupBy":
      return ids.length === 1 ? external("IEnumerable", external("IGrouping", selectedAt(0), element)) : undefined;
    case "ToLookup":
      return external("ILookup", selectedAt(0), selectedAt(1));
    case "ToDictionary":
      return external("Dictionary", selectedAt(0), selectedAt(1));
    case "Min":
    case "Max":
    case "Sum":
      return ids.length === 0 ? element : selectedAt(0);
    case "Aggregate":
      return ids.length === 1 ? element : ids.length === 2 ? valueAt(file, ids[0]) : selectedAt(2);
    case "Zip":
      return ids.length === 2 ? external("IEnumerable", selectedAt(1)) : undefined;
    case "Select":
      return external("IEnumerable", selectedAt(0));
    case "First":
    case "FirstOrDefault":
    case "Last":
    case "LastOrDefault":
    case "Single":
    case "SingleOrDefault":
      return element;
    case "GetEnumerator":
      return external("IEnumerator", element);
    default:
      return undefined;
  }
}
