// Django's models are nearly always got from a manager, whose source is not in the workspace.
import type { Arguments } from "../../../graph/trace/resolve/arguments.ts";
import { valueAt } from "../../../graph/trace/resolve/evaluate.ts";
import { names } from "../../shared/resolve/library.ts";
import { type External, external, type Maybe, type Value } from "../../shared/resolve/values.ts";

const ONE_ROW = names("get create first last latest earliest");
const ROW_AND_FLAG = names("get_or_create update_or_create");
const MORE_ROWS = names(`all filter exclude order_by reverse distinct annotate alias select_related prefetch_related
  select_for_update defer only using iterator`);

/** A manager has the methods of a query set. */
export function managerOf(object: Value, name: string): Maybe {
  const isManager = name === "objects" || name === "_default_manager";
  return isManager && object.kind === "class" ? external("QuerySet", object.of) : undefined;
}

/** A plain manager that a model declares itself, under any name. */
export function declaredManager(held: Value, model: Value): Maybe {
  if (held.kind !== "external" || held.name !== "Manager") return undefined;
  return external("QuerySet", model.kind === "class" ? model.of : model);
}

export function resultOfQuery({ holder, name }: External, { file, ids }: Arguments): Maybe {
  if (name === "get_object_or_404") {
    const source = valueAt(file, ids[0]);
    return source?.kind === "class" ? source.of : rowOf(source);
  }
  const row = rowOf(holder);
  if (!row || ONE_ROW.has(name)) return row;
  if (ROW_AND_FLAG.has(name)) return external("tuple", row, external("bool"));
  return MORE_ROWS.has(name) ? holder : undefined;
}

function rowOf(rows: Maybe): Maybe {
  return rows?.kind === "external" && rows.name === "QuerySet" ? rows.args[0] : undefined;
}
