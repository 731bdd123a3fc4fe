// Where code declares no types, a receiver is mostly named after its class: `@comment`, `parent_comment`, `findComment()`.
import { areAkin } from "../../../languages/shared/resolve/all.ts";
import { type Invocation, isMention, type Mention } from "../../../languages/shared/usage-form.ts";
import { roleOf } from "../../../syntax/file-role.ts";
import { wordsOf } from "../../../syntax/terms.ts";
import { takes } from "./arguments.ts";
import { isCommonMethod } from "./library.ts";
import { overridesOf } from "./overriding.ts";
import { type Entity, isMember, type SourceFile } from "./source-file.ts";

const spaced = (name: string): string => ` ${wordsOf(name).join(" ")}`;

/** The method of the one class whose name the receiver's ends in. The longest name wins. A base's name leaves its overrides open. */
export function methodByReceiverName(file: SourceFile, mention: Mention, call: Invocation | undefined): Entity[] {
  if (mention[0] !== "member" || !call || file.rules.isTyped || isCommonMethod(mention[1], file)) return [];
  const object = file.expr(mention[4]);
  const receiver = object?.[0] === "call" ? file.expr(object[1]) : object;
  if (!isMention(receiver)) return [];
  const [name, written] = [mention[1], spaced(receiver[1])];
  const { index } = file.modules;
  const fitting = file
    .definitionsNamed(name)
    .map(({ path, definition }) => ({ path, definition, owner: spaced(definition.name.split(".").at(-2) ?? "") }))
    .filter(({ path, owner }) => owner !== " " && written.endsWith(owner) && roleOf(path) !== "test")
    .filter(({ path }) => areAkin(index.fileAt(path)?.language, file.language))
    .sort((a, b) => b.owner.length - a.owner.length);
  const [best, rival] = fitting;
  if (!best || rival?.owner === best.owner) return [];
  return file.program
    .filesAt(file.project, [best.path])
    .flatMap((home) => home.named(name))
    .filter((entity) => entity.line === best.definition.line && entity.kind === "function" && isMember(entity))
    .filter((entity) => takes(entity, call[2]) && !entity.isAbstract && overridesOf(entity).length === 0);
}
