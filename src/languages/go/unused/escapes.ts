// Which types may have a value put into an interface. Only then can a method be called where no code names it.
// A value stays out while it is only selected from, or moved to a place that is declared with its own type. Any other use escapes.
import { valueAt } from "../../../graph/trace/resolve/evaluate.ts";
import type { Entity, SourceFile } from "../../../graph/trace/resolve/source-file.ts";
import type { Unit } from "../../../insight/unused/units.ts";
import { type Maybe, optionsOf } from "../../shared/resolve/values.ts";
import { type Expr, type ExprId, isMention } from "../../shared/usage-form.ts";

/** A type with one of these is meant for an interface, whatever its values are seen to do. */
const WELL_KNOWN = /^(?:Format|Scan|Value|ServeHTTP|(?:Unm|M)arshal\w+)$/;
/** So is one with these, unless they take arguments, as a logger's `Error` does. */
const DESCRIBES = /^(?:String|GoString|Error)$/;
const APPENDS_TO_ITSELF = /^\s*([\w.]+) = append\(\1, [&*]?[\w.]+\)$/;
/** It has a name and a type, as an embedded field has not. */
const PRIVATE_FIELD = /^\s+[a-z]\w*(?:, [a-z]\w*)* +[\w*[<]/;

/** The project's types in a value: its own, its elements', and those that a function takes and gives. */
function typesIn(value: Maybe, seen = new Set<Entity>()): Entity[] {
  return optionsOf(value).flatMap((option) => {
    if (option.kind === "function")
      return option.overloads.flatMap((each) => {
        if (seen.has(each)) return [];
        const parts = [each, ...each.file.entitiesAt(each.parameters)];
        return parts.flatMap(({ file, type }) => typesIn(valueAt(file, type), seen.add(each)));
      });
    if (option.kind === "class") return typesIn(option.of, seen);
    const inner = "args" in option ? option.args.flatMap((arg) => typesIn(arg, seen)) : [];
    return option.kind === "instance" ? [option.type, ...inner] : inner;
  });
}

class FileFlows {
  /** Expressions that put their value nowhere, or into a variable that takes its type from them. */
  private readonly still = new Set<ExprId>();
  /** The declared types of the parameters and variables that expressions are given to. */
  private readonly places = new Map<ExprId, Maybe>();
  private readonly lines: string[];

  constructor(
    private readonly file: SourceFile,
    text: string,
  ) {
    this.lines = text.split("\n");
    const { still, places } = this;
    for (const { kind, type = -1, values = [] } of file.entities) {
      // An alias offers a type under another package's name.
      if (kind !== "alias") still.add(type);
      for (const id of values) type < 0 ? still.add(id) : places.set(id, valueAt(file, type));
    }
    for (const scope of file.usage.scopes) still.add(scope.extends ?? -1);
    for (const [id, expr] of file.usage.exprs.entries()) {
      // A literal's keys are read as its members, and its value still goes somewhere.
      if (expr[0] === "member" && file.expr(expr[4])?.[0] !== "instance") still.add(expr[4]);
      else if (expr[0] === "index" || expr[0] === "element" || expr[0] === "item" || expr[0] === "instance")
        still.add(expr[1]);
      else if (expr[0] === "builtin") for (const part of expr[2]) still.add(part);
      else if (expr[0] === "self" || (expr[0] === "declared" && file.entity(expr[1])?.name)) still.add(id);
      else if (expr[0] === "call") this.readCall(expr[1], expr[2]);
    }
  }

  escaping(id: ExprId): Entity[] {
    const types = this.still.has(id) ? [] : typesIn(valueAt(this.file, id));
    if (types.length === 0) return types;
    const kept = this.places.has(id) ? typesIn(this.places.get(id)) : this.keptByStatement(id, types);
    return types.filter((type) => !kept.includes(type));
  }

  private readCall(callee: ExprId, args: ExprId[]): void {
    const called = valueAt(this.file, callee);
    const [target] = called?.kind === "function" ? called.overloads : [];
    const parameters = target?.file.entitiesAt(target.parameters) ?? [];
    this.still.add(callee);
    for (const [at, id] of args.entries()) {
      const parameter = parameters[at] ?? parameters.find(({ isRest }) => isRest);
      this.places.set(id, parameter && valueAt(parameter.file, parameter.type));
    }
  }

  /** Returns, assignments and the fields of literals are not recorded as such, so they are told from the line. */
  private keptByStatement(id: ExprId, types: Entity[]): Entity[] {
    const { file } = this;
    const [first, written] = this.startOf(id);
    const head = file.expr(first);
    if (!isMention(head)) return [];
    const code = this.lines[head[2] - 1] ?? "";
    const path = RegExp.escape(written);
    const stands = (pattern: string): boolean => new RegExp(pattern).test(code);
    const list = APPENDS_TO_ITSELF.exec(code)?.[1];
    if (written === list) return types;
    if (code.split(new RegExp(String.raw`(?<![\w.])${path}\b(?![.:])`)).length > 2) return [];
    // It is assigned to, is a literal's key, or is compared with nil.
    if (isMention(file.expr(id)) && stands(String.raw`\b${path}(?:(?:, \w+)* = | [!=]= nil\b)`)) return types;
    if (head[0] === "member") return types;
    if (stands(String.raw`^\s*return (?:[\w.]+, )*[&*]?${path}\b`)) return this.resultsAt(head[4]);
    const follows = (place: Expr | undefined, between: string): boolean =>
      isMention(place) && stands(String.raw`\b${place[1]}${between}\s+[&*]?${path}\b`);
    if (follows(file.expr(first - 2), ", err =")) return typesIn(valueAt(file, first - 2));
    return follows(file.expr(first - 1), list ? "," : "(?::| =)") ? typesIn(valueAt(file, first - 1)) : [];
  }

  /** The first part of an expression, and the dotted name that it starts with. */
  private startOf(id: ExprId): [first: ExprId, written: string] {
    const expr = this.file.expr(id);
    if (expr?.[0] === "call" || expr?.[0] === "instance") return this.startOf(expr[1]);
    if (expr?.[0] !== "member" || this.isKey(expr[4], expr[1], expr[2])) return [id, isMention(expr) ? expr[1] : ""];
    const [first, written] = this.startOf(expr[4]);
    return [first, `${written}.${expr[1]}`];
  }

  private isKey(object: ExprId, name: string, line: number): boolean {
    return this.file.expr(object)?.[0] === "instance" && (this.lines[line - 1] ?? "").includes(`${name}:`);
  }

  /** The types that the function around a scope is declared to return. */
  private resultsAt(id: number): Entity[] {
    const { file } = this;
    let scope = file.scope(id);
    while (scope && scope.kind !== "function") scope = file.scope(scope.parent);
    return typesIn(valueAt(file, file.entity(scope?.owner)?.type));
  }
}

/** Reflection calls no method of what a struct holds only in unexported fields. */
export function hides({ definition: { kind, line, end } }: Unit, part: Unit, text: string): boolean {
  const fields = text
    .split("\n", end)
    .slice(line - 1)
    .filter((code) =>
      code
        .replace(/\/\/.*/, "")
        .split(/\W+/)
        .includes(part.definition.shortName),
    );
  return kind === "class" && fields.length > 0 && fields.every((field) => PRIVATE_FIELD.test(field));
}

/** In a package that is offered, every type that is handled escapes, since importers may do anything with it. */
export function typesEscapingIn(file: SourceFile, text: string, isOffered: boolean): Entity[] {
  const flows = new FileFlows(file, text);
  const ids = Array.from(file.usage.exprs.entries(), ([id]) => id);
  const declared = file.entities.flatMap((entity) => {
    // A constant or a conversion gives a value of any other type without a literal.
    if (entity.kind === "type") return entity.members === undefined ? [entity] : [];
    const isWellKnown = WELL_KNOWN.test(entity.name) || (DESCRIBES.test(entity.name) && !entity.parameters?.length);
    return isWellKnown ? typesIn(valueAt(file, file.scope(entity.scope)?.extends)) : [];
  });
  const handled = ids.flatMap((id) => (isOffered ? typesIn(valueAt(file, id)) : flows.escaping(id)));
  return [...new Set([...declared, ...handled])];
}
