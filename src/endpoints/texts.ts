// Works out the texts that a term may have, through variables, constants, config entries and small functions.

import { type Definition, isCallable } from "../languages/shared/facts.ts";
import { type Call, hole, type Item, itemsOf, type Term } from "../syntax/sketch/form.ts";
import type { Class } from "./classes.ts";
import { deployedValue, setting, withSettings } from "./settings.ts";
import { nameOf } from "./source.ts";
import { HOLE } from "./urls.ts";
import { computedValues, givenTo, isTooFar, membersOf, type Place, resultsOf, SELF, valuesOf } from "./values.ts";

const MAX_TEXTS = 8;
const LOCAL_HOST = /(?<=:\/\/|^(?=[\w.]+$))(?:localhost|127\.0\.0\.1|0\.0\.0\.0)/;
const FORMATS = /^(?:[sS]printf|[fF]ormat(?:ted)?)$/;
const JOINS = /^(?:Combine\w*|urljoin|urlJoin|Join(?:Path)?|join)$/;
const KEEPS_ARGUMENT =
  /^(?:URI|Uri|URL|Url|create|[pP]arse|from|target|StringBuilder|UriBuilder|encodeURI|ref|[sS]tring|str|listOf|asList|of|singleton(?:List)?|vec|from\w*(?:Uri|Url)(?:String)?)$/;
const KEEPS_RECEIVER =
  /^(?:[tT]o_?[sS](?:tring)?|toUri\w*|as_str|into|clone|freeze|[tT]rim\w*|r?strip|build(?:AndExpand)?|String|encode|to_owned|Value|expect|unwrap|query\w*)$/;
const URL_HELPER = /(?:route|ur[li]|query|param(?:eter)?s)$/i;
const APPENDS = /^(?:path|pathSegment|Append(?:PathSegments?)?|append|resolve|JoinPath)$/;

/** The variable that a call reads from the environment. */
export function variableRead(call: Call, place: Place): string | undefined {
  const [written, holder] = [call.args[0]?.value, nameOf(call.receiver) ?? ""];
  const reads =
    /^(?:[gG]et_?[eE]nv|LookupEnv|GetEnvironmentVariable|fetch_env|env)$/.test(call.name) ||
    (/(?:^|\.)(?:environ|env|ENV|\$_ENV)$/.test(holder) && /^(?:\[\]|get|fetch|var|var_os)$/.test(call.name));
  if (reads) {
    // A constant may hold the variable's name.
    const [name, other] = /(?:^|\.)[A-Z]\w*$|^env[A-Z]/.test(nameOf(written) ?? "")
      ? textsOf(written, place)
      : [written];
    return typeof name === "string" && other === undefined && /^[A-Za-z_]\w*$/.test(name) ? name : undefined;
  }
  // A project's own helper, such as `mustEnv(&port, "HTTP_PORT")`.
  const isHelper = /Env(?![a-z])|(?:^|_)env(?![a-z])/.test(call.name) && !/set|put|stub|delete|clear/i.test(call.name);
  return isHelper
    ? call.args.map(({ value }) => String(value)).find((text) => /^[A-Z][A-Z\d_]+$/.test(text))
    : undefined;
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

/** A function of one expression, which may be a member of an object, in this file or an imported one. */
function textsOfArrow(call: Call, place: Place): string[] {
  const { source: from, depth } = place;
  const holder = nameOf(call.receiver);
  if (call.receiver !== undefined && holder === undefined) return [];
  const imported = from.imported(holder ?? call.name);
  return (imported ? from.project.at([imported.path]) : [from]).flatMap((source) => {
    const [binding, rival] = source.bindings.get(`${call.name}()`) ?? [];
    if (!binding || rival) return [];
    const definition = source.functionAround(binding.line);
    const given = definition?.shortName === call.name ? givenTo(definition, source, call, place) : undefined;
    return textsOf(binding.value, { source, line: binding.line, given, depth });
  });
}

/** A subclass's own method, or the function that it sets the member to. */
function textsOfOverride(call: Call, place: Place, { source, definition: heir }: Class): string[] {
  const isInside = ({ line }: { line: number }): boolean => heir.line <= line && line <= heir.end;
  const method = source.definitions.find((found) => found.shortName === call.name && isInside(found));
  if (!method) return [];
  const at = { source, line: method.line, depth: place.depth, heir: place.heir };
  const alias = nameOf(source.bindings.get(call.name)?.find(isInside)?.value)?.split(".");
  if (alias && !isCallable(method)) {
    const name = alias.pop() as string;
    return textsOfCall(
      { ...call, name, receiver: alias.length > 0 ? { name: alias.join(".") } : undefined, args: [] },
      at,
    );
  }
  const given = givenTo(method, source, call, place);
  return resultsOf(method, source).flatMap(({ value, line }) => textsOf(value, { ...at, line, given }));
}

/** The parts of `concat`, or of a list that is joined by slashes, in whichever order the language takes list and slash. */
function joinedBy({ name, receiver, args }: Call): Term[] | undefined {
  const isStatic = receiver === undefined || /^[sS]trings?$/.test(nameOf(receiver) ?? "");
  const operands = [...(isStatic ? [] : [receiver]), ...args.map(({ value }) => value)];
  if (/^concat$/i.test(name)) return operands;
  const slash = /^(?:[jJ]oin|implode|joinToString)$/.test(name) ? operands.indexOf("/") : -1;
  const rest = operands.filter((_, at) => at !== slash);
  const segments = rest.length === 1 ? itemsOf(rest[0]).map(({ value }) => value) : slash === 0 ? rest : [];
  return slash >= 0 && segments.length > 0 ? segments.flatMap((value) => ["/", value]).slice(1) : undefined;
}

function textsOfName(name: string, place: Place): string[] {
  const stored = valuesOf(name, place);
  // An enum's member stands for its value.
  const member = /^(.+\.[A-Z]\w*)\.(?:value|rawValue)$/.exec(name)?.[1];
  const values = stored.length > 0 ? stored : member ? valuesOf(member, place) : computedValues(name, place);
  return values.flatMap(([value, at]) => textsOf(value, { ...at, depth: place.depth }));
}

function textsOfCall(call: Call, place: Place): string[] {
  const { name, receiver, args } = call;
  const [variable, first] = [variableRead(call, place), args[0]?.value];
  if (variable) {
    // A helper that takes two names may read either.
    if (/^[A-Z][A-Z\d]*_[A-Z\d_]+$/.test(String(args[1]?.value))) return [hole(String(args[1]?.value))];
    const fallback =
      args[1] && args[1].value !== variable && (first === variable || nameOf(first))
        ? textsOf(args[1].value, place)
        : [];
    return [deployedValue(variable, place.source) ?? [], fallback, hole(variable)].flat();
  }
  if (FORMATS.test(name)) {
    const isMethod = receiver !== undefined && !/^(?:fmt|util|[sS]tring|MessageFormat)$/.test(nameOf(receiver) ?? "");
    return textsOf(isMethod ? receiver : first, place).map((pattern) =>
      formatted(pattern, args.slice(isMethod ? 0 : 1), place),
    );
  }
  const joined = joinedBy(call);
  if (joined) return textsOf({ join: joined }, place);
  if (JOINS.test(name) && args.length > 1)
    return textsOf({ join: args.flatMap(({ value }, at) => (at === 0 ? [value] : ["/", value])) }, place).map((text) =>
      text.replace(/(?<!:)\/{2,}/g, "/"),
    );
  if (APPENDS.test(name) && receiver)
    return textsOf(
      { join: [receiver, ...args.flatMap(({ value }) => (/^append$/i.test(name) ? [value] : ["/", value]))] },
      place,
    );
  if (/^replace(?:All)?$/i.test(name) && receiver) return textsOf(receiver, place);
  if (/^(?:URL|Uri)$/.test(name) && args.length === 2)
    return textsOf({ join: (name === "URL" ? args.toReversed() : args).map(({ value }) => value) }, place);
  if (KEEPS_ARGUMENT.test(name) && first !== undefined) return args.flatMap(({ value }) => textsOf(value, place));
  if (/^(?:unwrap_or|orElse|getOrElse)/.test(name))
    return textsOf({ either: [receiver ?? null, first ?? null] }, place);
  if (KEEPS_RECEIVER.test(name) || name === "parse") return textsOf(receiver, place);
  const members =
    /^(?:\[\]|get)$/.test(name) && typeof first === "string"
      ? membersOf(receiver, new RegExp(`^${RegExp.escape(first)}$`), place)
      : [];
  if (members.length > 0) return members.flatMap(([value, at]) => textsOf(value, { ...at, depth: place.depth }));
  if (name === "[]" && typeof first === "string" && place.source.bindings.has(first))
    return textsOf({ name: `this.${first}` }, place);
  const isSettings = /config|settings/i.test(place.source.receiverText(call)) || name === "getProperty";
  const key = typeof first === "string" && isSettings ? first : undefined;
  if (key) return [setting(key.replaceAll(":", "."), place.source) ?? deployedValue(key, place.source) ?? hole(key)];
  const overriding = place.heir && SELF.test(nameOf(receiver) ?? "") ? textsOfOverride(call, place, place.heir) : [];
  if (overriding.length > 0) return overriding;
  const ofArrow = textsOfArrow(call, place);
  if (ofArrow.length > 0) return ofArrow;
  const called =
    receiver === undefined || /^(?:\$?this|self|[A-Z]\w*)$/.test(nameOf(receiver) ?? "")
      ? place.source.functionNamed(name)
      : undefined;
  const results = place.source.project.at(called ? [called.path] : []).flatMap((source) => {
    const definition = called?.definition as Definition;
    const given = givenTo(definition, source, call, place);
    return resultsOf(definition, source).flatMap(({ value, line }) =>
      textsOf(value, { source, line, given, depth: place.depth }),
    );
  });
  // A helper that is too much to follow, and is given a path, mostly adds a query to it.
  const isLost = URL_HELPER.test(name) && results.every((text) => !text.replace(HOLE, "").includes("/"));
  const paths = isLost ? textsOf(first, place).filter((text) => /^(?:‹[^›]*›)?\/\w|:\/\//.test(text)) : [];
  return paths.length > 0 ? paths : results;
}

/** Never empty. A text that is wholly unknown is given only when there is no other. */
export function textsOf(term: Term | undefined, outer: Place): string[] {
  const place = { ...outer, depth: (outer.depth ?? 0) + 1 };
  if (typeof term === "string") return [withSettings(term, place.source)];
  if (!term || isTooFar(place)) return [hole("")];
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
  // A variable's name says whose address it is, where its default is only this machine's.
  const unknown = texts.find((text) => text !== hole("") && /^‹[^›]*›$/.test(text)) ?? "";
  if (useful.length > 0)
    return useful.slice(0, MAX_TEXTS).map((text) => text.replace(LOCAL_HOST, (host) => unknown + host));
  return texts.includes("")
    ? [""]
    : [texts.find((text) => text !== hole("")) ?? hole(nameOf(term) ?? call?.name ?? "")];
}
