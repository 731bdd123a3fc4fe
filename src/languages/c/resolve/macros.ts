// What macros give and declare where they are used.

import type { Arguments } from "../../../graph/trace/resolve/arguments.ts";
import { returnOf } from "../../../graph/trace/resolve/calls.ts";
import { valueAt } from "../../../graph/trace/resolve/evaluate.ts";
import type { Entity, SourceFile } from "../../../graph/trace/resolve/source-file.ts";
import { type Callable, type Maybe, substitute, unionOf } from "../../shared/resolve/values.ts";
import { hasModifier } from "../../shared/usage-form.ts";
import { includedBy } from "./includes.ts";

const OPENS_NAMESPACE = /NAMESPACE|BEGIN|_NS\b/;

/** A macro's parameters stand for its arguments, which may be values or types. */
export function expand({ overloads }: Callable, { file, ids }: Arguments): { value: Maybe } | undefined {
  if (!overloads.every((each) => hasModifier(each, "macro"))) return undefined;
  const given = (at: number): Maybe => {
    const value = valueAt(file, ids[at]);
    return value?.kind === "class" ? value.of : value;
  };
  const resultOf = (macro: Entity): Maybe => {
    const result = returnOf(macro);
    const parameters = macro.file.entitiesAt(macro.generics);
    return result && substitute(result, new Map(parameters.map((parameter, at) => [parameter, given(at)])));
  };
  // The definitions in one file share the value of the last.
  const last = new Map(overloads.map((macro) => [macro.file, macro]));
  return { value: unionOf([...last.values()].map(resultOf)) };
}

function includedWithMacros(from: SourceFile, word: string, name: RegExp): SourceFile[] {
  const { program, project, modules } = from;
  const included = program.once(includedBy, from);
  const hasMacro = (path: string): boolean =>
    modules.index.factsOf(path)?.definitions.some((each) => each.kind === "macro" && name.test(each.name)) === true;
  return program.filesAt(
    project,
    program.pathsMentioning(project, word).filter((path) => included.has(path) && hasMacro(path)),
  );
}

/** The variables of a name that the macros in sight declare, such as a test's fixture. */
export function declaredByMacros(name: string, from: SourceFile): Entity[] {
  return includedWithMacros(from, name, /./).flatMap((file) =>
    file.named(name).filter((each) => hasModifier(each, "expanded")),
  );
}

export function isOpenedByMacro(name: string, from: SourceFile): boolean {
  const opens = (file: SourceFile): boolean => file.named(name).some(({ kind }) => kind === "module");
  return name !== "std" && /^[a-z]/.test(name) && includedWithMacros(from, name, OPENS_NAMESPACE).some(opens);
}
