import { fileNameOf, folderOf, joinRelative } from "../../../base/paths.ts";
import type { Unit } from "../../../insight/unused/units.ts";
import { roleOf } from "../../../syntax/file-role.ts";
import { type Codebase, filesImportedBy, sourcesImportedBy, targetsOf } from "../../shared/unused/conventions.ts";
import type { Families } from "./families.ts";

/** The fixed start or end of a name that is put together: `"do_" + verb`, `f"visit_{kind}"`, `"%s_hook" % stage`. */
const NAME_START = /["'](\w+?)(?:["'] *\+|\{|%[s(])/g;
const NAME_END = /(?:\+ *["']|\}|%s)(\w+)["']/g;
export const TESTED_START = /\.startswith\(["'](\w*[^\W_]\w*)["']/g;
const BY_LITERAL = /\b(?:get|has)attr\([\w.]+, *["']\w+["'] *[,)]/g;
const ON_SELF = /\b(?:getattr|hasattr|dir|getmembers)\((?:self|cls) *[,)]/g;
const LOOKS_UP_NAMES = /\b(?:getattr|hasattr|globals|locals|vars|dir|getmembers)\(|\.__dict__\b/;
/** The object on which an attribute is sought by a name that has no fixed part. */
const OPEN_LOOK_UP =
  /\bgetattr\(\s*([\w.]+),\s*[\w.[\]]+(?:\(\))?\s*[,)]|\b(?:getmembers|dir|vars)\(([\w.]+)|([\w.]+)\.__dict__\b(?!\.update)/g;
/** An instance's own dictionary holds no methods. */
const OWN_DICTIONARY = /^(?:vars\(self|self\.__dict__)$/;
/** A constant's value is written in a string, which counts as a use. */
const BY_CONSTANT = /^getattr\(.*[ .,][A-Z][A-Z\d_]+\s*[,)]$/s;
/** What has a member taken from it is a field or a property, and what has its class's name is no method. */
const READS_FIELD_OF_RESULT = /^getattr\([^()]*(?:\)\.[a-z]\w*\(|\.__class__\.__name__\))/;
/** Asking whether a name is there, or setting one, reads no other. */
export const READS_OWN_NAMES =
  /(?<!["'] (?:not )?in )\bglobals\(\)(?!\.update|\[[^\]]*\] =(?!=))|\bsys\.modules\[__name__\]/;
/** A name is put together this near to where it is looked up. */
const LINES_BEFORE_LOOK_UP = 12;
const IMPORTS_BY_NAME =
  /\b(?:import_module|__import__|load_source|spec_from_file_location)\(\s*(?!["'][\w.]+["']\s*[,)])|\b(?:iter_modules|walk_packages)\(/;
/** The package in a module's name that is put together: `f".commands.{name}"`. */
const PACKAGE_OF_NAME = /\b(?:import_module|__import__)\(\s*f?["'][\w.]*?(\w+)\.(?:\{|%s|["'] *\+)/g;
const ARGUMENT = /(?<=(?<!\b(?:[gs]et|has)attr)\(|, ?)([\w.]+)(?=[,)])/g;
const LOOP_OVER_TUPLE = /\bfor (\w+) in \([\w., ]+\)/g;
const RUNS = /^(?:if __name__\b|[\w.]+\()/m;
const SCRIPT = /^#![\s\S]*\nif __name__\b/;
const PLAIN_VALUE = /^\w+ = (?:-?\d\w*$|[a-z]{0,2}["']|re\.compile\()/;
const LISTS_SUBCLASSES = /\b__subclasses__\(|\bdef __init_subclass__\(/;

const around = (lines: string[], at: number): string[] => lines.slice(Math.max(0, at - LINES_BEFORE_LOOK_UP), at + 3);

/** `__getattr__` is given a name that its caller wrote, so passing that on computes none. */
function passesNameOn(lookUp: string, holder: Unit | undefined): boolean {
  const parameter = /\b__getattr(?:ibute)?__\(\w+, *(\w+)/.exec(holder?.definition.signature ?? "")?.[1];
  return parameter !== undefined && new RegExp(String.raw`,\s*${parameter}\s*[,)]$`).test(lookUp);
}

/** Whether the name comes from a loop over strings that are written out, each of which counts as a use. */
function loopsOverStrings(lookUp: string, nearby: string): boolean {
  const variable = /,\s*(\w+)\s*[,)]$/.exec(lookUp)?.[1];
  const items =
    variable &&
    new RegExp(String.raw`\bfor ${variable} in (\w+(?=[:)\]]| if )|[([][^)\]]*[)\]](?=[:)\]]| if ))`).exec(nearby)?.[1];
  if (!items) return false;
  const list = /^\w/.test(items)
    ? new RegExp(String.raw`\b${items} = ([([][^)\]]*[)\]])$`, "m").exec(nearby)?.[1]
    : items;
  return /^.(?:\s*["']\w+["'],?)+\s*.$/.test(list ?? "");
}

interface ComputedName {
  fits(unit: Unit): boolean;
  /** The class whose method seeks it on `self`. Without one, it may be sought anywhere. */
  type?: string;
}

/** The names with a fixed start or end that a file looks up. */
function computedNamesIn({ text, unitsIn }: Codebase, path: string): ComputedName[] {
  const lines = LOOKS_UP_NAMES.test(text(path)) ? text(path).split("\n") : [];
  return lines.flatMap((line, at) => {
    const code = line.replace(BY_LITERAL, "");
    if (!LOOKS_UP_NAMES.test(code)) return [];
    const near = around(lines, at).join("\n");
    const found = (pattern: RegExp): string[] => [...near.matchAll(pattern)].map(([, part = ""]) => part);
    const starts = found(NAME_START).filter((start) => /[^_]_$|^(?:get|set|do|on)$/.test(start));
    // Such a loop picks its names from a listing.
    if (/\b(?:dir|getmembers|vars)\(|\.__dict__/.test(code)) starts.push(...found(TESTED_START));
    const ends = found(NAME_END).filter((end) => /^(?:_[^_]|[A-Z][a-z])/.test(end));
    const seeksPrivate = found(NAME_START).includes("_");
    if (starts.length + ends.length === 0 && !seeksPrivate) return [];
    const fits = ({ path: home, definition: { shortName, exported } }: Unit): boolean =>
      starts.some((start) => shortName.startsWith(start)) ||
      ends.some((end) => shortName.endsWith(end)) ||
      (seeksPrivate && !exported && home === path);
    const holder = unitsIn(path).findLast(({ definition }) => definition.start <= at + 1 && at < definition.end);
    // `self` is another class's inside a class that a method declares.
    const isOnSelf =
      holder?.definition.kind === "method" &&
      !LOOKS_UP_NAMES.test(code.replace(ON_SELF, "")) &&
      !lines.slice(holder.definition.line, at).some((each) => /^\s*class /.test(each));
    return [{ fits, type: isOnSelf ? holder.owner?.definition.shortName : undefined }];
  });
}

/** The modules that a file passes to a function, which may list them. */
export function modulesHandedOn({ modules, text }: Codebase, path: string): string[] {
  const code = text(path).replace(/^[ \t]*from [\w.]+ import (?:\([^)]*\)|.*)/gm, "");
  const argumentsIn = (some: string): Set<string | undefined> =>
    new Set([...some.matchAll(ARGUMENT)].map(([, name]) => name));
  const all = argumentsIn(code);
  // A loop over a tuple passes its modules on only if it passes its variable on.
  const isPassed = (name: string): boolean =>
    all.has(name) || new RegExp(String.raw`attr\(${name},|\b${name}\.__dict__`).test(code);
  const passed = argumentsIn(code.replace(LOOP_OVER_TUPLE, (whole, name: string) => (isPassed(name) ? whole : "")));
  return (modules.index.contentOf(path)?.imports ?? []).flatMap(({ source, members }) => {
    // A member that leads to the same file as its source is no module.
    const holders = members ? targetsOf(modules, path, source) : [];
    return (members ?? [source])
      .filter((each) => passed.has(each) || passed.has(each.split(".").at(-1)))
      .flatMap((each) => targetsOf(modules, path, each))
      .filter((target) => !holders.includes(target));
  });
}

interface Reflection {
  isReflected(unit: Unit): boolean;
  /** The methods that look up any name on `self`, and so may find this one. */
  findersOf(method: Unit): Unit[];
}

/** Tells the definitions that some code finds by a computed name, by listing a module, or as a subclass. */
export function reflectionIn(codebase: Codebase, families: Families): Reflection {
  const { modules, paths, text, unitsIn } = codebase;
  const sources = paths.filter((path) => roleOf(path) !== "test");
  const computed = sources.flatMap((path) => computedNamesIn(codebase, path));
  const listedFiles = new Set(sources.flatMap((path) => modulesHandedOn(codebase, path)));
  const namedTypes = new Set<string>();
  const ownLookUps: { type: string; holder: Unit; isCallable: boolean }[] = [];
  for (const path of sources.filter((path) => LOOKS_UP_NAMES.test(text(path)))) {
    const code = text(path);
    const lines = code.split("\n");
    if (READS_OWN_NAMES.test(code)) listedFiles.add(path);
    for (const { index, ...groups } of code.matchAll(OPEN_LOOK_UP)) {
      const object = groups[1] ?? groups[2] ?? groups[3] ?? "";
      const line = code.slice(0, index).split("\n").length;
      const holder = unitsIn(path).findLast(({ definition }) => definition.start <= line && line <= definition.end);
      const lookUp = groups[0] as string;
      if (OWN_DICTIONARY.test(lookUp) || BY_CONSTANT.test(lookUp) || passesNameOn(lookUp, holder)) continue;
      if (loopsOverStrings(lookUp, around(lines, line - 1).join("\n"))) continue;
      const type = unitsIn(path).findLast(({ definition }) => definition.kind === "class" && definition.start <= line);
      if (type && /^(?:self|cls|self\.__class__)$/.test(object)) {
        const isCallable = !READS_FIELD_OF_RESULT.test(code.slice(index).split("\n", 1)[0] ?? "");
        ownLookUps.push({ type: type.definition.shortName, holder: holder ?? type, isCallable });
      }
      namedTypes.add(object);
      for (const source of sourcesImportedBy(modules, path).filter((each) => `.${each}`.endsWith(`.${object}`)))
        for (const target of targetsOf(modules, path, source)) listedFiles.add(target);
    }
  }

  // What is sought on an object may be its base's or its subclass's. A class that is named has only its bases' besides.
  const listed = families.withBases(namedTypes);
  const finders = ownLookUps.map((each) => ({ ...each, types: families.of(each.type) }));
  const patterns = computed.map(({ fits, type }) => ({ fits, types: type ? families.of(type) : undefined }));
  const findersOf = ({ owner, definition: { exported, decorators } }: Unit): Unit[] =>
    finders
      .filter(
        ({ types, isCallable }) =>
          exported && owner && types.has(owner.definition.shortName) && (isCallable || decorators),
      )
      .map(({ holder }) => holder);
  const registries = paths.filter((path) => LISTS_SUBCLASSES.test(text(path)));
  const registered = families.withSubclasses([
    ...registries.flatMap((path) => [...text(path).matchAll(/(\w+)\.__subclasses__/g)].map(([, name = ""]) => name)),
    ...families.classes
      .filter(
        (each) => registries.includes(each.path) || /\bmetaclass=(?!(?:abc\.)?ABCMeta)/.test(each.definition.signature),
      )
      .map(({ definition }) => definition.shortName),
  ]);

  const imported = new Set(sources.flatMap((path) => filesImportedBy(modules, path)));
  const loadsPlugins = sources.some((path) => IMPORTS_BY_NAME.test(text(path)));
  const pluginFolders = new Set(
    sources.flatMap((path) => [...text(path).matchAll(PACKAGE_OF_NAME)].map(([, name]) => name)),
  );
  const isInPluginFolder = (path: string): boolean =>
    pluginFolders.has(fileNameOf(folderOf(path.replace(/\/__init__\.py$/, ""))));
  const isInPackage = (path: string): boolean =>
    modules.index.fileAt(joinRelative(folderOf(path), "__init__.py")) !== undefined;
  // A file outside any package, which is neither imported nor run, is there for a tool.
  const isLoadedByPath = (path: string): boolean => !isInPackage(path) && !RUNS.test(text(path));
  const isScript = (path: string): boolean => !isInPackage(path) && SCRIPT.test(text(path));
  // The project names what it takes from its plug-ins, or lists their classes. Only a module of settings is listed for values.
  const isOwnValue = ({ path, definition: { kind, signature } }: Unit): boolean =>
    loadsPlugins && kind === "constant" && PLAIN_VALUE.test(signature) && unitsIn(path).some(({ owner }) => owner);
  const isReflected = (unit: Unit): boolean => {
    const {
      path,
      owner,
      definition: { shortName, exported, kind },
    } = unit;
    if (patterns.some(({ fits, types }) => fits(unit) && (types?.has(owner?.definition.shortName ?? "") ?? true)))
      return true;
    const isRegistered = kind === "class" && registered.has(shortName);
    if (roleOf(path) === "test") return isRegistered;
    if (owner) return exported && listed.has(owner.definition.shortName);
    const isPlugin =
      !isOwnValue(unit) &&
      (imported.has(path) ? isInPluginFolder(path) : (loadsPlugins && !isScript(path)) || isLoadedByPath(path));
    return (exported && (listedFiles.has(path) || isPlugin)) || isRegistered;
  };
  return { isReflected, findersOf };
}
