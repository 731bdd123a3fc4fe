// A function's parameters, and the calls that fill them.

import { stemOf } from "../base/folders.ts";
import { folderOf } from "../base/paths.ts";
import { languageById } from "../languages/index.ts";
import type { Definition } from "../languages/shared/facts.ts";
import { roleOf } from "../syntax/file-role.ts";
import { type Call, itemsOf, type Term } from "../syntax/sketch/form.ts";
import { argument, lastName, nameOf, type Source } from "./source.ts";

const CONSTRUCTOR = /^(?:constructor|__init__|__construct|initialize|init|new)$/;
const FACTORY = /^(?:[nN]ew|[cC]reate|[mM]ake)(?:[A-Z_]|$)/;
/** So many things have a method of such a name that its name alone shows nothing. */
const COMMON_NAME =
  /^(?:get|post|put|patch|delete|head|request|fetch|send|call|query|do|execute|publish|subscribe|emit)(?:Async)?$/i;
const MODIFIERS = /@[\w.:]+(?:\([^()]*\))?|\b(?:private|protected|public|readonly|override|va[lr]|mut)\s/g;

const parameterNames = new WeakMap<Definition, string[]>();

export const parametersOf = (definition: Definition, language: string): string[] =>
  parameterNames.getOrInsertComputed(definition, () => readParameters(definition, language));

function readParameters({ signature, shortName }: Definition, language: string): string[] {
  const head = signature.slice(signature.lastIndexOf(shortName, signature.indexOf(`${shortName}(`) >>> 0));
  const list = /\((.*)/.exec(head.replace(MODIFIERS, "").replace(/<[^<>]*>/g, ""))?.[1] ?? "";
  const isNameLast = languageById(language)?.lexicon?.isTypeFirst;
  return (list.replace(/\([^()]*\)|\[[^[\]]*\]/g, "").split(")")[0] ?? "")
    .split(",")
    .map((part) => (part.split("=")[0]?.match(/[\w$]+/g) ?? []).at(isNameLast ? -1 : 0) ?? "")
    .filter((name) => name !== "self");
}

export function argumentFor(call: Call, name: string, position: number): Term | undefined {
  if (position >= 0) return call.args.find(({ label }) => label === name)?.value ?? argument(call, undefined, position);
  return (
    argument(call, new RegExp(`^${RegExp.escape(name)}$`)) ??
    call.args.flatMap(({ value }) => itemsOf(value)).find(({ value }) => nameOf(value) === name)?.value
  );
}

/** The value that the definition's head gives a parameter. */
export function defaultOf(name: string, { line, shortName }: Definition, source: Source): Term | undefined {
  const head = source.sketch.calls.find((call) => call.line === line && call.name === shortName);
  const value = head?.args.find(({ label }) => label === name)?.value;
  // A name there is the parameter's type.
  return nameOf(value) === undefined ? value : undefined;
}

export const classAround = (source: Source, line: number): Definition | undefined =>
  source.definitions.findLast((found) => found.kind === "class" && found.line <= line && line <= found.end);

/** The class that a definition makes: as its constructor, or as the class itself with parameters in its head. */
function classMadeBy(definition: Definition, source: Source): string | undefined {
  if (definition.kind === "class") return definition.shortName;
  const holder = definition.name.split(".").at(-2) ?? source.definitions[definition.parent]?.shortName;
  return CONSTRUCTOR.test(definition.shortName) || definition.shortName === holder ? holder : undefined;
}

export const isConstructor = (definition: Definition, source: Source): boolean =>
  classMadeBy(definition, source) !== undefined || FACTORY.test(definition.shortName);

function constructionsOf(name: string, { project }: Source): [Source, Call][] {
  const extended = new RegExp(`.\\b${RegExp.escape(name)}\\b`);
  const isFromSubclass = (source: Source, call: Call): boolean => {
    const own = /^(?:super|base|__init__|__construct)$/.test(call.name) ? classAround(source, call.line) : undefined;
    return own !== undefined && own.shortName !== name && extended.test(own.signature);
  };
  return project.once(`new ${name}`, () =>
    project
      .mentioning(name)
      .flatMap((source) =>
        source.calls
          .filter(
            (call) =>
              call.name === name ||
              (call.name === "new" && lastName(call.receiver) === name) ||
              isFromSubclass(source, call),
          )
          .map((call): [Source, Call] => [source, call]),
      ),
  );
}

/** Whether a call's receiver is imported from the definition's file, or is named or made like its class. */
function isOnOwner(call: Call, source: Source, home: Source, holder: string | undefined): boolean {
  const receiver = nameOf(call.receiver);
  if (source.imported(receiver ?? call.name)?.path === home.path) return true;
  if (call.receiver === undefined || /^(?:\$?this|self|super|base)$/.test(receiver ?? ""))
    return source === home || (holder !== undefined && source.mentions(holder));
  const owner = (holder ?? stemOf(home.path)).toLowerCase();
  const words = source
    .receiverText(call)
    .toLowerCase()
    .replaceAll("_", "")
    .split(/[ .$@]/);
  // Go's methods call each other on a receiver of one letter.
  if (source.language === "go" && folderOf(source.path) === folderOf(home.path) && receiver?.length === 1) return true;
  return (
    source !== home &&
    source.mentions(holder ?? stemOf(home.path)) &&
    words.some((word) => word.length > 2 && (owner.includes(word) || word.includes(owner)))
  );
}

/** A default export has whatever name its importers give it, but for that of another definition in its file. */
function callsOfDefaultExport(definition: Definition, { project, path, definitions }: Source): [Source, Call][] {
  return project.once(`default ${path}`, () => {
    const word = stemOf(stemOf(path) === "index" ? folderOf(path) : path);
    const others = new Set(definitions.filter((other) => other !== definition).map(({ name }) => name));
    return project.mentioning(word).flatMap((source) =>
      source.calls.flatMap((call): [Source, Call][] => {
        const imported = call.receiver === undefined ? source.imported(call.name) : undefined;
        return imported?.path === path && !others.has(imported.name ?? "") ? [[source, call]] : [];
      }),
    );
  });
}

/** The calls that may be of a function, or that make a constructor's class. */
export function callersOf(definition: Definition, source: Source): [Source, Call][] {
  const made = classMadeBy(definition, source);
  if (made)
    return constructionsOf(made, source).filter(([{ path }]) => path === source.path || roleOf(path) !== "test");
  if (definition.signature.startsWith("export default")) return callsOfDefaultExport(definition, source);
  const holder = definition.name.split(".").at(-2);
  return source.project.once(definition, () =>
    source.project.callsOf(definition.shortName).filter(([other, call]) => {
      if (COMMON_NAME.test(call.name)) return isOnOwner(call, other, source, holder);
      const meant = other.calleeOf(call);
      return meant
        ? meant.path === source.path && meant.definition.name === definition.name
        : holder !== undefined && other.mentions(holder);
    }),
  );
}
