import { meaningsOf } from "../../../graph/trace/resolve/names.ts";
import type { Entity } from "../../../graph/trace/resolve/source-file.ts";
import { c } from "../../c/resolve/index.ts";
import { areDistinct, namesakesOf } from "../../c/resolve/linkage.ts";
import type { Rules } from "../../shared/resolve/rules.ts";
import { NONE } from "../../shared/usage-form.ts";
import { fitsOf } from "./overloads.ts";

/** A prototype stands for its body. */
function specializationsOf(template: Entity): Entity[] {
  const all = template.file.program.once(namesakesOf, template).filter(({ specializes }) => specializes);
  return all.filter((each) => each.isAbstract || !all.some((other) => other.isAbstract && !areDistinct(other, each)));
}

/** A class's own members, the specializations of its member templates, and what it names with `using`. */
function membersNamed({ file, members }: Entity, name: string): Entity[] {
  const all = file.declaredIn(members, name).flatMap((member) => {
    if (member.kind === "function" && member.generics) return [member, ...specializationsOf(member)];
    if (member.kind !== "import") return [member];
    return meaningsOf(file, member.values?.[0] ?? NONE).flatMap(({ entities }) => entities);
  });
  return [...new Set(all)];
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
