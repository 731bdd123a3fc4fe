// Works out the texts that a term may have, through variables, constants, config entries and small functions.

import { nearestTo, stemOf } from "../base/folders.ts";
import { isInside } from "../base/paths.ts";
import type { Definition } from "../languages/shared/facts.ts";
import type { Binding, Call, Item, Term } from "../syntax/sketch/form.ts";
import { argument, itemsOf, nameOf, type Source } from "./source.ts";

/** Where a term stands, and what a caller gave for the parameters of the function around it. */
export interface Place {
  source: Source;
  line: number;
  given?: Map<string, [Term, Place]>;
  depth?: number;
}

const MAX_DEPTH = 10;
const MAX_TEXTS = 8;
/** What is not known stands in a text as its name between these marks. */
export const hole = (name: string): string => `‹${name.replace(/[^\w$.]/g, "")}›`;
export const HOLE = /‹[^›]*›/g;
export const isKnown = (text: string): boolean => text !== "" && !text.includes("‹");

const FORMATS = /^(?:[sS]printf|[fF]ormat(?:ted)?)$/;
const JOINS = /^(?:Combine\w*|urljoin|Join(?:Path)?|join|concat)$/;
const KEEPS_ARGUMENT =
  /^(?:URI|Uri|URL|Url|create|parse|from|String|str|listOf|asList|of|singleton(?:List)?|vec|from\w*(?:Uri|Url)(?:String)?)$/;
const KEEPS_RECEIVER =
  /^(?:[tT]o_?[sS](?:tring)?|toUri\w*|as_str|into|clone|freeze|[tT]rim\w*|r?strip|build|expect|unwrap|query\w*)$/;
const SETTING_NAME = /^[A-Z]|[uU]r[li]|[pP]ath|[pP]refix|[bB]ase|[tT]opic|[qQ]ueue|[eE]ndpoint/;

/** The variable that a call reads from the environment. */
export function variableRead(call: Call): string | undefined {
  const [name, holder] = [call.args[0]?.value, nameOf(call.receiver) ?? ""];
  const reads =
    /^(?:[gG]et_?[eE]nv|LookupEnv|GetEnvironmentVariable|fetch_env|env)$/.test(call.name) ||
    (/(?:^|\.)(?:environ|env|ENV|\$_ENV)$/.test(holder) && /^(?:\[\]|get|fetch|var|var_os)$/.test(call.name));
  if (reads) return typeof name === "string" && /^[A-Za-z_]\w*$/.test(name) ? name : undefined;
  // A project's own helper, such as `mustEnv(&port, "HTTP_PORT")`.
  const isHelper = /Env(?![a-z])|(?:^|_)env(?![a-z])/.test(call.name) && !/set|put|stub|delete|clear/i.test(call.name);
  return isHelper
    ? call.args.map(({ value }) => String(value)).find((text) => /^[A-Z][A-Z\d_]+$/.test(text))
    : undefined;
}

export function parametersOf({ signature, shortName }: Definition, language: string): string[] {
  const list =
    /\((.*)\)/.exec(
      signature
        .slice(signature.lastIndexOf(shortName, signature.indexOf(`${shortName}(`) >>> 0))
        .replace(/<[^<>]*>/g, ""),
    )?.[1] ?? "";
  const isNameLast = /^(?:java|csharp|php|c|cpp|dart)$/.test(language);
  return list
    .split(",")
    .map((part) => (part.split("=")[0]?.match(/[\w$]+/g) ?? []).at(isNameLast ? -1 : 0) ?? "")
    .filter((name) => name !== "self");
}

export function givenTo(
  definition: Definition,
  language: string,
  call: Call,
  place: Place,
): NonNullable<Place["given"]> {
  return new Map(
    parametersOf(definition, language).map((name, at) => [
      name,
      [argument(call, new RegExp(`^${RegExp.escape(name)}$`), at) ?? null, place],
    ]),
  );
}

/** The assignments that a name may have its value from: in the function around it, else in its file. */
export function bindingsOf(dotted: string, { source, line }: Place): Binding[] {
  const [name = "", holder] = dotted.split(".").reverse();
  const all = source.bindings.get(name) ?? [];
  const around = holder ? undefined : source.functionAround(line);
  const local = around ? all.filter((found) => found.line >= around.line && found.line <= line && !found.isMember) : [];
  if (local.length > 0) return local;
  if (around && parametersOf(around, source.language).includes(name)) return [];
  const isShared = (found: Binding): boolean => {
    const owner = source.functionAround(found.line);
    return found.isMember === true || !owner || (owner.line <= line && line <= owner.end);
  };
  const shared = !holder || /^(?:\$?this|self)$/.test(holder) || SETTING_NAME.test(name) ? all.filter(isShared) : [];
  // Callbacks have no definitions, so among their variables the last before is the one in sight.
  const before = shared.findLast((found) => found.line <= line && !found.isMember);
  return before ? [before] : shared;
}

/** An entry of the config files nearest to the code. */
function setting(key: string, { source }: Place): string | undefined {
  const { project } = source;
  const files = project.all.filter(({ language, bindings }) => language === "text" && bindings.has(key));
  // A config server keeps each service's file under its name.
  const named = files.filter(({ path }) => source.path.split("/").includes(stemOf(path)));
  const general = files.filter(({ path }) => /^(?:application|bootstrap|appsettings|config)\b/.test(stemOf(path)));
  const own = general.filter(({ path }) =>
    isInside(path.replace(/(?:^|\/)(?:src\/.*|config\/.*|[^/]*)$/, ""), source.path),
  );
  const value = nearestTo(source.path, named.length > 0 ? named : own, ({ path }) => path)[0]?.bindings.get(key)?.[0]
    ?.value;
  return typeof value === "string" ? value : undefined;
}

const withSettings = (text: string, place: Place): string =>
  text.replace(
    /\\?\$\{([\w.-]+)(?::([^}]*))?\}/g,
    (_, key, fallback) =>
      setting(key, place)?.replace(/\$\{(\w+)(?::([^}]*))?\}/g, (_all, name, value) => value ?? hole(name)) ??
      fallback ??
      hole(key),
  );

function textsOfName(dotted: string, place: Place): string[] {
  const { source, depth } = place;
  const name = dotted.split(".").at(-1) as string;
  const own = bindingsOf(dotted, place).filter(({ line, value }) => line !== place.line || nameOf(value) !== dotted);
  const given = place.given?.get(dotted);
  if (given && own.length === 0) return textsOf(given[0], { ...given[1], depth });
  if (own.length > 0)
    return own.flatMap(({ value, line }) =>
      textsOf(value, { ...place, line: Math.max(1, line - Number(JSON.stringify(value).includes(`"${dotted}"`))) }),
    );
  const injected = /@Value\("([^"]*)"\)/.exec(
    source.definitions.find(({ shortName }) => shortName === name)?.decorators ?? "",
  )?.[1];
  if (injected) return [withSettings(injected, place)];
  const imported = source.imported(dotted);
  if (!imported && !/^[A-Z]/.test(name)) return [];
  const defined = source.project.modules.index
    .definitionsNamed(name)
    .filter(({ path, definition }) => path !== source.path && /constant|variable|field/.test(definition.kind));
  const paths =
    imported && (defined.length === 0 || defined.some(({ path }) => path === imported.path))
      ? [imported.path]
      : nearestTo(source.path, defined, ({ path }) => path).map(({ path }) => path);
  return source.project
    .at(paths.length === 1 ? paths : [])
    .flatMap((other) =>
      (other.bindings.get(name) ?? [])
        .slice(0, 1)
        .flatMap(({ value, line }) => textsOf(value, { source: other, line, depth })),
    );
}

function formatted(pattern: string, args: Item[], place: Place): string {
  let next = 0;
  return pattern.replace(/%[sdvq]|\{(\w*)(?::[^}]*)?\}/g, (_, key?: string) => {
    const value =
      key && !/^\d/.test(key)
        ? (args.find(({ label }) => label === key)?.value ?? { name: key })
        : args[key ? Number(key) : next++]?.value;
    return textsOf(value, place)[0] ?? hole("");
  });
}

function textsOfCall(call: Call, place: Place): string[] {
  const { name, receiver, args } = call;
  const [variable, first] = [variableRead(call), args[0]?.value];
  if (variable) return [...(args[1] && first === variable ? textsOf(args[1].value, place) : []), hole(variable)];
  if (FORMATS.test(name)) {
    const isMethod = receiver !== undefined && !/^(?:fmt|[sS]tring|MessageFormat)$/.test(nameOf(receiver) ?? "");
    return textsOf(isMethod ? receiver : first, place).map((pattern) =>
      formatted(pattern, args.slice(isMethod ? 0 : 1), place),
    );
  }
  if (JOINS.test(name) && args.length > 1)
    return textsOf({ join: args.flatMap(({ value }, at) => (at === 0 ? [value] : ["/", value])) }, place);
  if (name === "path" && receiver) return textsOf({ join: [receiver, first ?? null] }, place);
  if (/^(?:URL|Uri)$/.test(name) && args.length === 2)
    return textsOf({ join: (name === "URL" ? args.toReversed() : args).map(({ value }) => value) }, place);
  if (KEEPS_ARGUMENT.test(name) && first !== undefined) return args.flatMap(({ value }) => textsOf(value, place));
  if (KEEPS_RECEIVER.test(name) || name === "parse" || name.startsWith("unwrap_or")) return textsOf(receiver, place);
  if (name === "[]" && typeof first === "string" && place.source.bindings.has(first))
    return textsOf({ name: `this.${first}` }, place);
  const key = typeof first === "string" && /config|settings/i.test(nameOf(receiver) ?? "") ? first : undefined;
  if (key) return [setting(key.replaceAll(":", "."), place) ?? hole(key)];
  const called =
    receiver === undefined || /^(?:\$?this|self|[A-Z]\w*)$/.test(nameOf(receiver) ?? "")
      ? place.source.functionNamed(name)
      : undefined;
  return place.source.project.at(called ? [called.path] : []).flatMap((source) => {
    const definition = called?.definition as Definition;
    const given = givenTo(definition, source.language, call, place);
    const returns =
      source.bindings.get("return")?.filter(({ line }) => line >= definition.line && line <= definition.end) ?? [];
    return returns.flatMap(({ value, line }) => textsOf(value, { source, line, given, depth: place.depth }));
  });
}

/** Never empty. The texts with the least unknown come first. */
export function textsOf(term: Term | undefined, outer: Place): string[] {
  const place = { ...outer, depth: (outer.depth ?? 0) + 1 };
  if (typeof term === "string") return [withSettings(term, place)];
  if (!term || place.depth > MAX_DEPTH) return [hole("")];
  const call = place.source.callIn(term);
  let texts: string[];
  if ("join" in term)
    texts = term.join.reduce<string[]>(
      (starts, part) => {
        const ends = textsOf(part, place);
        return starts.flatMap((start) => ends.map((end) => start + end)).slice(0, MAX_TEXTS);
      },
      [""],
    );
  else if ("name" in term) texts = textsOfName(term.name, place);
  else if (call) texts = textsOfCall(call, place);
  else
    texts = (
      "either" in term ? term.either : itemsOf(term).flatMap(({ label, value }) => (label ? [] : [value]))
    ).flatMap((option) => textsOf(option, place));
  const useful = [...new Set(texts)].filter((text) => text.replace(HOLE, "") !== "");
  if (useful.length > 0) return useful.slice(0, MAX_TEXTS);
  return texts.includes("")
    ? [""]
    : [texts.find((text) => text !== hole("")) ?? hole(nameOf(term) ?? call?.name ?? "")];
}
