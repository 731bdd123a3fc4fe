import { meaningsOf } from "../../../graph/trace/resolve/names.ts";
import type { Entity } from "../../../graph/trace/resolve/source-file.ts";
import { c } from "../../c/resolve/index.ts";
import type { Rules } from "../../shared/resolve/rules.ts";
import { NONE } from "../../shared/usage-form.ts";
import { fitsOf } from "./overloads.ts";

/** A class's own members, and those that it names with `using`. */
function membersNamed({ file, members }: Entity, name: string): Entity[] {
  return file.declaredIn(members, name).flatMap((member) => {
    if (member.kind !== "import") return [member];
    return meaningsOf(file, member.values?.[0] ?? NONE).flatMap(({ entities }) => entities);
  });
}

export const cpp: Partial<Rules> = {
  ...c,
  overloads: "own",
  fitsOf,
  membersNamed,
  impliesReceiver: true,
  callsMethodsBare: true,
  callMethod: "operator()",
  partKey: undefined,
};
