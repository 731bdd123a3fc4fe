// Judges the methods of subclasses of installed libraries by those libraries' source.
import type { Unit } from "../../../insight/unused/units.ts";
import {
  type Base,
  type Codebase,
  type Conventions,
  type LibrarySources,
  sourcesImportedBy,
  topOf,
} from "../../shared/unused/conventions.ts";
import { Library } from "./library.ts";

/** A library's templates call methods too. Its own tests do not run. */
const SOURCE = /^(?!(?:.*\/)?tests\/).*\.(?:pyi?|pyx|html)$/;
/** A library may get such a name from anywhere, as it does an HTTP method's. */
const ONE_WORD = /^_*[a-z\d]+_*$/;
const METACLASS = /^(?:type|ABCMeta)$/;
/** A framework's plug-ins are named in its settings, and never imported. */
const QUOTED_MODULE = /["']([a-z]\w*)(?:\.[\w.]+)?["'],/g;

const isNamesake = (dotted: string, name: string, module: string): boolean =>
  dotted === name || (topOf(dotted) === module && dotted.endsWith(`.${name}`));

export async function uncalledByLibraries(
  { modules, paths, text }: Codebase,
  { baseMayUse, calledByToolkit }: Required<Pick<Conventions, "baseMayUse" | "calledByToolkit">>,
  methods: ReadonlyMap<Unit, readonly Base[]>,
  sources: LibrarySources,
): Promise<Unit[]> {
  const doubtful = [...methods].filter(([{ definition }]) => !ONE_WORD.test(definition.shortName));
  const unwritten = new Set(doubtful.map(([{ definition }]) => definition.shortName));
  const libraries = new Map<string, Library>();
  const read = async (module: string, library?: Library): Promise<void> => {
    for await (const source of sources.textsOf("pypi", module, SOURCE)) {
      library?.add(source);
      for (const word of source.match(/\w+/g) ?? []) unwritten.delete(word);
    }
  };

  const ancestries = new Map<string, ((unit: Unit) => boolean)[]>();
  /** For each of a class's ancestors, a test of whether it may call a method. */
  const callersIn = async (first: Base): Promise<((unit: Unit) => boolean)[]> => {
    const callers: ((unit: Unit) => boolean)[] = [];
    const bases = new Map([[`${first.source} ${first.name}`, first]]);
    for (const base of bases.values()) {
      const module = topOf(base.source);
      if (!libraries.has(module)) await read(module, libraries.getOrInsert(module, new Library()));
      const library = libraries.get(module) as Library;
      const classes = library.classesNamed(base.name);
      // A class that only extends its namesake wraps a native one.
      const isDeclared = classes.some(({ bases }) => !bases.some((each) => isNamesake(each, base.name, module)));
      // A toolkit's native code may put names together, as Qt does `on_<object>_<signal>`.
      const called = calledByToolkit(base.source ?? "");
      if (called) callers.push(({ definition: { shortName } }) => shortName.includes("_") && called.test(shortName));
      if (!isDeclared) callers.push((unit) => !METACLASS.test(base.name) && baseMayUse(base, unit));
      else if (classes.some(({ callsAnyName }) => callsAnyName)) return [() => true];
      else callers.push(({ definition }) => library.computes(definition.shortName));
      for (const dotted of classes.flatMap((each) => each.bases)) {
        const next = { name: dotted.replace(/.*\./, ""), source: dotted.includes(".") ? dotted : module };
        bases.set(`${next.source} ${next.name}`, next);
      }
    }
    return callers;
  };
  const left: Unit[] = [];
  for (const [unit, bases] of doubtful) {
    let isCalled = false;
    for (const base of bases) {
      const key = `${base.source} ${base.name}`;
      if (!ancestries.has(key)) ancestries.set(key, await callersIn(base));
      isCalled ||= ancestries.get(key)?.some((calls) => calls(unit)) ?? true;
    }
    if (!isCalled) left.push(unit);
  }

  // One library may call a method on another's subclass, as Flask-Login does on a user's model.
  const isUnwritten = ({ definition }: Unit): boolean => unwritten.has(definition.shortName);
  const named = paths.flatMap((path) => [
    ...sourcesImportedBy(modules, path).map(topOf),
    ...(/settings|conf/.test(path) ? [...text(path).matchAll(QUOTED_MODULE)] : []).map(([, name = ""]) => name),
  ]);
  for (const module of new Set(named)) if (!libraries.has(module) && left.some(isUnwritten)) await read(module);
  return sources.isWhole ? left.filter(isUnwritten) : [];
}
