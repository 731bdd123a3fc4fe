// Which methods may satisfy an interface, since no type says which ones it implements.
import { folderOf } from "../../../base/paths.ts";
import type { SourceFile } from "../../../graph/trace/resolve/source-file.ts";
import type { Unit } from "../../../insight/unused/units.ts";
import { type Definition, isType } from "../../shared/facts.ts";
import { filesImportedBy } from "../../shared/unused/conventions.ts";

/** Whether the parameters or results of a method that is declared in `home` have a type of this project. */
export function namesOwnType(file: SourceFile, home: string, { signature, shortName }: Definition): boolean {
  const rest = signature.slice(signature.indexOf(`${shortName}(`) + shortName.length);
  const siblings = file.modules.siblingsOf(home);
  const imported = new Set(filesImportedBy(file.modules, home).map(folderOf));
  // A word before a type is a parameter's name.
  return [...rest.matchAll(/(?<![\w.])(?:(\w+)\.)?(\w+)(?=[,)]|$)/g)].some(([, qualifier, word = ""]) =>
    file.definitionsNamed(word).some(({ path, definition }) => {
      if (!isType(definition) || definition.signature.includes("=")) return false;
      if (!qualifier) return path === home || siblings.has(path);
      return imported.has(folderOf(path)) && file.modules.index.fileAt(path)?.header?.package === qualifier;
    }),
  );
}

export function maySatisfyInterface(unit: Unit, file: SourceFile): boolean {
  const { exported, shortName } = unit.definition;
  const isInInterface = file
    .definitionsNamed(shortName)
    .some(({ definition: { kind, signature } }) => kind === "method" && !signature.startsWith("func "));
  // No library's interface can ask for a method that has one of the project's types.
  return (exported && !namesOwnType(file, unit.path, unit.definition)) || isInInterface;
}
