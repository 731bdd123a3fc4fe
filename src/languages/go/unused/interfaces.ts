// Which methods may satisfy an interface, since no type says which ones it implements.
import type { SourceFile } from "../../../graph/trace/resolve/source-file.ts";
import type { Unit } from "../../../insight/unused/units.ts";
import { isType } from "../../shared/facts.ts";

/** No library's interface can ask for a method whose parameters or results are of a type of this package. */
function takesOwnType(file: SourceFile, { definition: { signature, shortName } }: Unit): boolean {
  const rest = signature.slice(signature.indexOf(`${shortName}(`) + shortName.length);
  const siblings = file.modules.siblingsOf(file.path);
  // A word before a type is a parameter's name.
  return (rest.match(/(?<![\w.])\w+(?=[,)]|$)/g) ?? []).some((word) =>
    file
      .definitionsNamed(word)
      .some(
        ({ path, definition }) =>
          isType(definition) && !definition.signature.includes("=") && (path === file.path || siblings.has(path)),
      ),
  );
}

export function maySatisfyInterface(unit: Unit, file: SourceFile): boolean {
  const { exported, shortName } = unit.definition;
  return (exported && !takesOwnType(file, unit)) || file.definitionsNamed(shortName).length > 1;
}
