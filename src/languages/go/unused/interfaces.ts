// Which methods may satisfy an interface, since no type says which ones it implements.
import { folderOf } from "../../../base/paths.ts";
import type { SourceFile } from "../../../graph/trace/resolve/source-file.ts";
import type { Unit } from "../../../insight/unused/units.ts";
import { isType } from "../../shared/facts.ts";
import { filesImportedBy } from "../../shared/unused/conventions.ts";

/** No library's interface can ask for a method whose parameters or results are of a type of this project. */
function takesOwnType(file: SourceFile, { definition: { signature, shortName } }: Unit): boolean {
  const rest = signature.slice(signature.indexOf(`${shortName}(`) + shortName.length);
  const siblings = file.modules.siblingsOf(file.path);
  const imported = new Set(filesImportedBy(file.modules, file.path).map(folderOf));
  // A word before a type is a parameter's name.
  return [...rest.matchAll(/(?<![\w.])(?:(\w+)\.)?(\w+)(?=[,)]|$)/g)].some(([, qualifier, word = ""]) =>
    file.definitionsNamed(word).some(({ path, definition }) => {
      if (!isType(definition) || definition.signature.includes("=")) return false;
      if (!qualifier) return path === file.path || siblings.has(path);
      return imported.has(folderOf(path)) && file.modules.index.fileAt(path)?.header?.package === qualifier;
    }),
  );
}

export function maySatisfyInterface(unit: Unit, file: SourceFile): boolean {
  const { exported, shortName } = unit.definition;
  const isInInterface = file
    .definitionsNamed(shortName)
    .some(({ definition: { kind, signature } }) => kind === "method" && !signature.startsWith("func "));
  return (exported && !takesOwnType(file, unit)) || isInInterface;
}
