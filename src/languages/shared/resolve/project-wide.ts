// For languages in which a name is seen by the whole project, whatever a file imports.
import type { Entity, SourceFile } from "../../../graph/trace/resolve/source-file.ts";
import type { Definition } from "../facts.ts";
import { areAkin } from "./all.ts";

/** The declarations behind those definitions of a name that pass a test. */
export function declarationsOf(
  from: SourceFile,
  name: string,
  test: (definition: Definition, path: string) => boolean,
): Entity[] {
  const { index } = from.modules;
  const found = from
    .definitionsNamed(name)
    .filter(({ path, definition }) => areAkin(index.fileAt(path)?.language, from.language) && test(definition, path));
  const lines = new Set(found.map(({ path, definition }) => `${definition.line} ${path}`));
  return from.program
    .filesAt(
      from.project,
      found.map(({ path }) => path),
    )
    .flatMap((file) =>
      file.named(name).filter(({ line, kind }) => kind !== "import" && lines.has(`${line} ${file.path}`)),
    );
}

/** With its containers, as the index has it. */
export function fullNameOf({ file, name, line }: Entity): string {
  return (
    file.modules.index
      .contentOf(file.path)
      ?.definitionsNamed(name)
      .find((definition) => definition.line === line)?.name ?? name
  );
}
