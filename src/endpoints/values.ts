// Follows a name to the terms that it may stand for: through assignments, objects, constructors and imports.
import { nearestTo } from "../base/folders.ts";
import { type Definition, isCallable, isType } from "../languages/shared/facts.ts";
import { roleOf } from "../syntax/file-role.ts";
import { type Binding, type Call, itemsOf, type Term } from "../syntax/sketch/form.ts";
import type { Class } from "./classes.ts";
import { argumentFor, callersOf, classAround, defaultOf, isConstructor, parametersOf } from "./parameters.ts";
import { nameOf, type Source } from "./source.ts";

/** Where a term stands, and what a caller gave for the parameters of the function around it. */
export interface Place {
  source: Source;
  line: number;
  given?: Map<string, Value>;
  /** The assignments whose values are being read. A name in one of them means an earlier value. */
  reading?: Binding[];
  /** Any parameter has what its callers give it, and not only a constructor's. */
  asksCallers?: boolean;
  /** The subclass that `this` is taken to be. */
  heir?: Class;
  depth?: number;
}

export type Value = [Term, Place];

const MAX_DEPTH = 14;
/** Names that each have several values multiply, so the work for one call is bounded as well as its depth. Real URLs take under 300. */
const MAX_STEPS = 2000;
const MAX_VALUES = 8;
export const SELF = /^(?:\$?this|self|static|cls)$/;
const SETTING_NAME = /^[A-Z]|[uU]r[li]|[pP]ath|[pP]refix|[bB]ase|[tT]opic|[qQ]ueue|[eE]ndpoint/;
const SETTINGS = /(?:settings|config|conf|cfg|props|properties|constants)$/i;

export const isTooFar = ({ source, depth = 0 }: Place): boolean =>
  depth > MAX_DEPTH || source.project.steps++ > MAX_STEPS || source.project.job.isOutOfGrace;

export function givenTo(definition: Definition, source: Source, call: Call, place: Place): Map<string, Value> {
  // The names in `(a, { b, c })` from `b` on are an object's keys, and have no positions.
  const unpackedFrom =
    /\(([^(){}:=]*)\{/.exec(definition.signature)?.[1]?.split(",").length ?? Number.POSITIVE_INFINITY;
  return new Map(
    parametersOf(definition, source.language).map((name, at): [string, Value] => {
      const value = argumentFor(call, name, at < unpackedFrom - 1 ? at : -1);
      const fallback = value === undefined ? defaultOf(name, definition, source) : undefined;
      return [name, fallback ? [fallback, { source, line: definition.line }] : [value ?? null, place]];
    }),
  );
}

/** The assignments that a name may have its value from: in the function around it, else in its file. */
export function bindingsOf(dotted: string, { source, line, reading }: Place): Binding[] {
  const [name = "", holder] = dotted.split(".").reverse();
  const all = (source.bindings.get(name) ?? []).filter((found) => !reading?.includes(found));
  const around = holder ? undefined : source.functionAround(line);
  const local = around ? all.filter((found) => found.line >= around.line && found.line <= line && !found.isMember) : [];
  if (local.length > 0) return local;
  if (around && parametersOf(around, source.language).includes(name)) return [];
  const isShared = (found: Binding): boolean => {
    const owner = source.functionAround(found.line);
    return (
      found.isMember === true ||
      !owner ||
      (owner.line <= line && line <= owner.end) ||
      // C# and Java set a field without `this`.
      (isConstructor(owner, source) && source.definitions.some((own) => own.shortName === name && own.parent >= 0))
    );
  };
  const shared = !holder || SELF.test(holder) || SETTING_NAME.test(name) ? all.filter(isShared) : [];
  // Callbacks have no definitions, so among their variables the last before is the one in sight.
  const before = shared.findLast((found) => found.line <= line && !found.isMember);
  return before ? [before] : shared;
}

const assigned = (binding: Binding, place: Place): Value => [
  binding.value,
  { ...place, line: binding.line, reading: [...(place.reading ?? []), binding] },
];

/** What a term is in the end, where that is no name. */
export function resolved(term: Term | undefined, outer: Place): Value[] {
  const [name, place] = [nameOf(term), { ...outer, depth: (outer.depth ?? 0) + 1 }];
  if (name === undefined) return term === undefined ? [] : [[term, place]];
  if (isTooFar(place)) return [];
  return valuesOf(name, place).flatMap(([value, at]) => resolved(value, { ...at, depth: place.depth }));
}

/** A member of the objects that a term may be. A call's labelled arguments count, as they are a struct's fields. */
export function membersOf(term: Term | undefined, labels: RegExp, place: Place): Value[] {
  return resolved(term, place).flatMap(([object, at]) => {
    const made = at.source.callIn(object);
    // A request object is a site where it is made, and is not one again where it is sent.
    if (made?.name.endsWith("Request")) return [];
    const items = made?.name === "freeze" ? itemsOf(made.args[0]?.value) : (made?.args ?? itemsOf(object));
    const member = items.find(({ label, value }) => labels.test(label ?? (made ? "" : (nameOf(value) ?? ""))));
    if (member) return [[member.value, at] as Value];
    // A bare name in an object may be spread into it.
    return made
      ? []
      : items.flatMap(({ label, value }) => (!label && nameOf(value) ? membersOf(value, labels, at) : []));
  });
}

/** What a constructor's parameter is given, wherever its class is made. */
function constructorArguments(name: string, { source, line, asksCallers }: Place, isField: boolean): Value[] {
  const [around, holder] = [source.functionAround(line), classAround(source, line)];
  const takes = (definition: Definition): boolean => parametersOf(definition, source.language).includes(name);
  // A parameter may be a field too, as in a primary constructor, or with `private` before it.
  const makers =
    !isField && around && takes(around)
      ? [around]
      : source.definitions.filter(
          (found) => holder && (found === holder || source.definitions[found.parent] === holder),
        );
  const maker = makers.find(
    (found) => (isConstructor(found, source) || (asksCallers && found === around)) && takes(found),
  );
  if (!maker) return [];
  // What a test gives a function says nothing of what the program does.
  const counts = ({ path }: Source): boolean =>
    !asksCallers || roleOf(path) !== "test" || roleOf(source.path) === "test";
  const given = callersOf(maker, source)
    .values()
    .filter(([other]) => counts(other) && !isTooFar({ source, line }))
    .flatMap(([other, call]) => {
      const value = givenTo(maker, source, call, { source: other, line: call.line, asksCallers }).get(name);
      return value?.[0] ? [value] : [];
    })
    .take(MAX_VALUES)
    .toArray();
  const fallback = defaultOf(name, maker, source);
  return given.length === 0 && fallback ? [[fallback, { source, line: maker.line }]] : given;
}

/** What the file's struct literals give a field, as Go's and Rust's constructors do. */
function fieldValues(name: string, source: Source): Value[] {
  const types = new Set(
    source.definitions.filter(({ kind }) => kind === "class" || kind === "type").map(({ shortName }) => shortName),
  );
  return source.calls
    .filter((call) => types.has(call.name) || call.name === "Self")
    .flatMap(({ args, line }) =>
      args
        .filter(({ label, value }) => (label ?? nameOf(value)) === name)
        .map(({ value }): Value => [value, { source, line }]),
    );
}

function valuesElsewhere(dotted: string, source: Source): Value[] {
  const [name = "", holder = ""] = dotted.split(".").reverse();
  const imported = source.imported(dotted);
  if (!imported && !/^[A-Z]/.test(name) && !(SETTINGS.test(holder) && SETTING_NAME.test(name))) return [];
  const all = source
    .definitionsNamed(name)
    .filter(({ path, definition }) => path !== source.path && /constant|variable|field|property/.test(definition.kind));
  const held = all.filter(({ definition }) => definition.name.endsWith(`${holder}.${name}`));
  const defined = holder && held.length > 0 ? held : all;
  const paths =
    imported && (defined.length === 0 || defined.some(({ path }) => path === imported.path))
      ? [imported.path]
      : nearestTo(source.path, defined, ({ path }) => path).map(({ path }) => path);
  return source.project.at(new Set(paths).size === 1 ? paths : []).flatMap((other) => {
    const line = defined.find(({ path }) => path === other.path)?.definition.line;
    const whole = imported && !holder ? (other.bindings.get("exports") ?? other.bindings.get("default")) : undefined;
    const named = other.bindings.get(holder ? name : (imported?.name ?? name)) ?? whole ?? [];
    const binding = named.find((found) => found.line === line) ?? named[0];
    return binding ? [assigned(binding, { source: other, line: binding.line })] : [];
  });
}

/** What a subclass sets a member to. */
function overridingValues(name: string, { source, definition: { line: first, end } }: Class): Value[] {
  const bindings = source.bindings.get(name)?.filter(({ line }) => first <= line && line <= end) ?? [];
  return bindings.map((binding) => assigned(binding, { source, line: binding.line }));
}

function allValuesOf(dotted: string, place: Place): Value[] {
  const { source } = place;
  const cut = dotted.lastIndexOf(".");
  const [holder, name] = [dotted.slice(0, Math.max(cut, 0)), dotted.slice(cut + 1)];
  const isField = SELF.test(holder);
  const overriding = isField && place.heir ? overridingValues(name, place.heir) : [];
  if (overriding.length > 0) return overriding;
  const members = holder && !isField ? membersOf({ name: holder }, new RegExp(`^${RegExp.escape(name)}$`), place) : [];
  if (members.length > 0) return members;
  const own = bindingsOf(dotted, place).map((binding) => assigned(binding, place));
  const given = place.given?.get(dotted);
  const required = own.some(([value]) => source.callIn(value)?.name === "require")
    ? valuesElsewhere(dotted, source)
    : [];
  if (own.length > 0) return required.length > 0 ? required : own;
  if (given) return [given];
  const passed = !holder || isField ? constructorArguments(name, place, isField) : [];
  const fields = holder && passed.length === 0 && SETTING_NAME.test(name) ? fieldValues(name, source) : passed;
  return fields.length > 0 ? fields : valuesElsewhere(dotted, source);
}

/** What a function or a property gives. */
export function resultsOf(definition: Definition, source: Source): Binding[] {
  const inside = (name: string): Binding[] =>
    source.bindings.get(name)?.filter(({ line }) => line >= definition.line && line <= definition.end) ?? [];
  return inside("return").length > 0 ? inside("return") : inside("=>").slice(-1);
}

/** What a name gives that is read like a field, but is worked out by a getter. */
export function computedValues(dotted: string, place: Place): Value[] {
  const [name = "", holder] = dotted.split(".").reverse();
  const isOwn = holder === undefined || SELF.test(holder);
  const { source } = (isOwn && place.heir) || place;
  const [found, rival] = source
    .definitionsNamed(name)
    .filter(({ path, definition }) =>
      isOwn ? path === source.path : `.${definition.name}`.endsWith(`.${holder}.${name}`),
    );
  if (!found || rival || isType(found.definition)) return [];
  return source.project
    .at([found.path])
    .filter(
      ({ language }) =>
        !isCallable(found.definition) || parametersOf(found.definition, language).every((each) => !each),
    )
    .flatMap((home) =>
      resultsOf(found.definition, home).map(({ value, line }): Value => [value, { source: home, line }]),
    );
}

/** One step from a name. */
export const valuesOf = (dotted: string, place: Place): Value[] => allValuesOf(dotted, place).slice(0, MAX_VALUES);
