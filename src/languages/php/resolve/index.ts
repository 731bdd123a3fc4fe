import { valueAt } from "../../../graph/trace/resolve/evaluate.ts";
import { names } from "../../shared/resolve/library.ts";
import { declarationsOf } from "../../shared/resolve/project-wide.ts";
import { isValue, type Rules } from "../../shared/resolve/rules.ts";
import { external, guessIf } from "../../shared/resolve/values.ts";
import { PhpResolver } from "./imports.ts";

const VISITS_FIRST = names("array_filter array_walk array_find array_any array_all");

export const php: Partial<Rules> = {
  dispatchesWidely: true,
  imports: (around) => new PhpResolver(around),
  importsName: "definitions",
  fits(declaration, space, isMember) {
    if (space === "type") return !isValue(declaration);
    return !isMember || (declaration.kind === "function") === (space === "call");
  },
  assignmentDeclares: true,
  constructorName: "__construct",
  callMethod: "__invoke",
  indexMethod: "offsetGet",
  iterateMethod: "getIterator",
  // A function or a constant that its namespace lacks is sought in the global one.
  unbound({ name, from }) {
    if (name.startsWith("$")) return [];
    const { namespaces } = from.modules.around;
    const entities = declarationsOf(
      from,
      name,
      (definition, path) => definition.name === name && namespaces.declaredBy(path).includes(""),
    );
    return entities.length > 0 ? [{ entities, isGuess: entities.length > 1 }] : undefined;
  },
  library: {
    // A container, a factory or a maker of mocks that is given a class most likely gives one of that class.
    resultOf({ holder, name }, { file, ids }) {
      if (holder?.kind === "external" && holder.name === "MockBuilder")
        return { value: name.startsWith("getMock") ? guessIf(true, holder.args[0]) : holder };
      const given = holder && valueAt(file, ids[0]);
      if (given?.kind !== "class") return undefined;
      return { value: name === "getMockBuilder" ? external("MockBuilder", given.of) : guessIf(true, given.of) };
    },
    collecting: names(`array_values array_reverse array_filter array_merge array_replace array_slice array_splice
      array_unique iterator_to_array ArrayIterator ArrayObject`),
    respelling: names("strtolower strtoupper ucfirst lcfirst trim"),
    picking: names("array_pop array_shift current end reset"),
    doubling: names(`createMock createStub createPartialMock createConfiguredMock getMock getMockForAbstractClass
      shouldIgnoreMissing makePartial reveal`),
    itemsVisited(file, [, callee, ids], position) {
      const named = file.expr(callee);
      if (named?.[0] !== "name") return undefined;
      if (named[1] === "array_map") return ids[position + 1];
      if (named[1] === "array_reduce") return position === 1 ? ids[0] : undefined;
      return /^ua?sort$/.test(named[1]) || (position === 0 && VISITS_FIRST.has(named[1])) ? ids[0] : undefined;
    },
  },
};
