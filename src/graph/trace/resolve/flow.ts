// Which objects can reach an expression: followed back through variables, fields, results, and the arguments of callers.
// It ignores the order of statements and merges all callers, so what it finds is likely, and never exact.

import { optionsOf, type Value } from "../../../languages/shared/resolve/values.ts";
import {
  type Expr,
  type ExprId,
  type Invocation,
  isMention,
  NONE,
  SPREAD,
  UNWRITTEN,
  YIELDED,
} from "../../../languages/shared/usage-form.ts";
import { inherits } from "./ancestry.ts";
import { parametersFor, parametersGiven } from "./arguments.ts";
import { assignmentsOf, type CallSite, callSitesOf } from "./call-sites.ts";
import { valueAt } from "./evaluate.ts";
import { isKnown } from "./fit.ts";
import { declaredMembers } from "./members.ts";
import { meaningsOf } from "./names.ts";
import { membersNamed, overrides, ownerOf } from "./overriding.ts";
import { type Entity, isMember, type SourceFile } from "./source-file.ts";

export interface Reaching {
  /** Instances and classes, one for each type. */
  values: Value[];
  /** Something may come from a place that could not be followed. */
  isOpen: boolean;
}

/** Bounds on one question: the expressions that it visits, and the names whose uses it looks for in other files. */
const MAX_STEPS = 4000;
const MAX_SEARCHES = 32;
/** How deeply collections may nest, and questions about the receiver of a call. */
const MAX_NESTING = 2;

export function reaching(file: SourceFile, id: ExprId, nesting = 0): Reaching {
  return file.flows.getOrInsertComputed(`${id} ${nesting}`, () => new Flow(nesting).from(file, id));
}

/** What a method is called on: the value before its dot, or the receiver that a bare name implies. */
export function receiverAt(file: SourceFile, callee: ExprId): ExprId {
  const expr = file.expr(callee);
  if (!isMention(expr)) return NONE;
  return expr[0] === "member" ? expr[4] : (file.scope(expr[4])?.receiver ?? NONE);
}

/**
 * An expression; or, `depth` levels down, the things in the collection that it is. `holder` is a class that `this` is
 * known to have there, which keeps apart what is given to the subclasses of one base.
 */
type Step = [file: SourceFile, id: ExprId, depth: number, holder: Entity | undefined];

class Flow {
  private readonly steps: Step[] = [];
  private readonly seen = new Map<SourceFile, Map<string, Set<Entity | undefined>>>();
  private readonly searched = new Set<Entity>();
  private readonly found = new Map<unknown, Value>();
  private isOpen = false;
  /** That of the step being visited, which the steps that follow from it inherit. */
  private holder: Entity | undefined;

  constructor(private readonly nesting: number) {}

  from(start: SourceFile, first: ExprId): Reaching {
    this.follow(start, first, 0);
    for (const [file, id, depth, holder] of this.steps) {
      this.holder = holder;
      this.visit(file, id, file.expr(id) as Expr, depth);
    }
    return { values: [...this.found.values()], isOpen: this.isOpen };
  }

  private follow(file: SourceFile, id: ExprId | undefined, depth: number): void {
    const seen = this.seen
      .getOrInsertComputed(file, () => new Map())
      .getOrInsertComputed(`${id} ${depth}`, () => new Set());
    if (id === undefined || id < 0 || depth > MAX_NESTING || this.steps.length >= MAX_STEPS) this.isOpen = true;
    else if (!seen.has(this.holder) && !seen.has(undefined)) {
      seen.add(this.holder);
      this.steps.push([file, id, depth, this.holder]);
    }
  }

  private followAll(file: SourceFile, ids: readonly ExprId[], depth: number): void {
    for (const id of ids) this.follow(file, id, depth);
  }

  private visit(file: SourceFile, id: ExprId, expr: Expr, depth: number): void {
    if (isMention(expr)) this.visitMention(file, id, depth);
    else if (expr[0] === "call") this.visitCall(file, id, expr, depth);
    else if (expr[0] === "either" || expr[0] === "agreed") this.followAll(file, expr[1], depth);
    else if (expr[0] === "labelled" || expr[0] === "super") this.follow(file, expr[1], depth);
    else if (expr[0] === "element" || expr[0] === "index") this.follow(file, expr[1], depth + 1);
    else if (expr[0] === "builtin") this.followAll(file, depth > 0 ? expr[2] : [], depth - 1);
    else if (expr[0] === "parameter") this.visitCallback(file, id, expr, depth);
    else if (depth > 0) this.isOpen = true;
    else if (expr[0] === "self") this.visitSelf(file, id, file.entity(expr[2]));
    else if (expr[0] === "classOf" && isOwnClass(file, id)) this.follow(file, expr[1], 0);
    else if (expr[0] === "new" ? !isKnown(valueAt(file, id)) : expr[0] === "instance" && isOwnClass(file, expr[1])) {
      for (const made of this.ask(file, expr[1] as ExprId)) if (made.kind === "class") this.add(made.of);
    } else this.addValueAt(file, id);
  }

  private add(value: Value): void {
    const type = value.kind === "class" ? value.of : value;
    if (value.kind === "external" && isKnown(value)) this.found.set(value.name, value);
    if (type.kind === "instance")
      this.found.set(value === type ? type.type : type.type.file.scope(type.type.members), {
        ...value,
        isGuess: false,
      });
  }

  private addValueAt(file: SourceFile, id: ExprId): void {
    const value = valueAt(file, id);
    const made = value?.kind === "class" ? value.of : value;
    // `this` may be of any subclass.
    if (!value || value.isGuess || (made?.kind === "instance" && made.isSelf)) this.isOpen = true;
    for (const option of optionsOf(value)) this.add(option);
  }

  private ask(file: SourceFile, id: ExprId): Value[] {
    const answer = this.nesting < MAX_NESTING && id >= 0 ? reaching(file, id, this.nesting + 1) : undefined;
    this.isOpen ||= answer?.isOpen ?? true;
    return answer?.values ?? [];
  }

  /** Runs a search of other files, if this question may still make one. */
  private search<Found>(entity: Entity, find: (entity: Entity) => Found[] | undefined): Found[] {
    const mayStart = this.searched.has(entity) || this.searched.size < MAX_SEARCHES;
    const found = mayStart ? find(entity) : undefined;
    if (mayStart) this.searched.add(entity);
    if (!found?.length) this.isOpen = true;
    return found ?? [];
  }

  private holding(holder: Entity | undefined, work: () => void): void {
    const outer = this.holder;
    this.holder = holder;
    work();
    this.holder = outer;
  }

  /** What is known of the class of an object whose member is used. */
  private holderAt(file: SourceFile, object: ExprId): Entity | undefined {
    const value = valueAt(file, object);
    if (value?.kind !== "instance" || value.isGuess) return undefined;
    return value.isSelf ? narrower(this.holder, value.type) : value.type;
  }

  /** Visits the calls of a method that may be on the object in hand. */
  private eachCall(method: Entity, visit: (site: CallSite) => void): void {
    for (const site of this.search(method, callSitesOf)) {
      this.isOpen ||= site.isUnsure === true;
      if (site.isUnsure) continue;
      const object = valueAt(site.file, objectAt(site));
      const known = object?.kind === "instance" && !object.isGuess ? object : undefined;
      const isTold = this.holder !== undefined && this.holder !== ownerOf(method);
      if (!isTold || mayBeOne(this.holder, known?.type))
        this.holding(known?.isSelf ? narrower(this.holder, known.type) : undefined, () => visit(site));
    }
  }

  /** A block is given the things of a collection, or what the method that takes it yields. */
  private visitCallback(
    file: SourceFile,
    id: ExprId,
    [, callback, position]: Extract<Expr, { 0: "parameter" }>,
    depth: number,
  ): void {
    const context = file.expr(file.entity(callback)?.context);
    const callee = context?.[0] === "expected" ? (file.expr(context[1]) as Invocation)[1] : NONE;
    const named = file.expr(callee);
    const methods = meaningsOf(file, callee).flatMap(({ entities }) => entities);
    const yielded = methods.flatMap((method) =>
      method.file
        .named(YIELDED + position)
        .filter((each) => each.file.entity(each.file.scope(each.scope)?.owner) === method),
    );
    this.holding(this.holderAt(file, receiverAt(file, callee)), () => {
      for (const each of yielded) this.followAll(each.file, each.values ?? [], depth);
    });
    if (yielded.length > 0) return;
    const isVisit = named?.[0] === "member" && position === 0 && file.rules.library.visiting?.has(named[1]);
    if (isVisit) this.follow(file, named[4], depth + 1);
    else if (depth === 0) this.addValueAt(file, id);
    this.isOpen ||= !isVisit || methods.length > 0;
  }

  private visitMention(file: SourceFile, id: ExprId, depth: number): void {
    const entities = meaningsOf(file, id).flatMap((meaning) => meaning.entities);
    if (entities.length === 0) this.isOpen = true;
    for (const entity of entities) {
      if (entity.kind !== "variable") this.addValueAt(file, id);
      else if (isMember(entity)) {
        const holder = this.holderAt(file, receiverAt(file, id));
        for (const each of this.search(entity, assignmentsOf)) {
          const owner = ownerOf(each);
          if (mayBeOne(holder, owner))
            this.holding(narrower(holder, owner), () => this.visitVariable(each, entity, depth));
        }
      } else {
        const isLater = ({ from = 0 }: Entity): boolean =>
          entity.file === file && from > Math.max(id, entity.from ?? 0);
        for (const each of entity.file.variablesFor(entity.name))
          if (each.scope === entity.scope && !isLater(each)) this.visitVariable(each, entity, depth);
      }
    }
  }

  /** One of the declarations that stand for `named`: itself, an assignment to it, or one to an element of it. */
  private visitVariable(variable: Entity, named: Entity, depth: number): void {
    const { file, values = [], line } = variable;
    const owner = file.entity(file.scope(variable.scope)?.owner);
    const isParameter = owner?.kind === "function" && parametersFor(owner, {}).includes(variable);
    if (variable.name !== named.name) this.followAll(file, depth > 0 ? values : [], depth - 1);
    else if (isParameter && owner.name !== "") this.visitParameter(owner, variable, depth);
    // A narrowing gives the variable a type, and no value.
    else if (line !== UNWRITTEN || variable.type === undefined)
      this.followAll(file, isParameter && values.length === 0 ? [NONE] : values, depth);
  }

  private visitParameter(owner: Entity, parameter: Entity, depth: number): void {
    const parameters = parametersFor(owner, {});
    const isList = parameter.isRest && !parameter.label;
    this.eachCall(owner, ({ file, callee }) => {
      const [, , ids] = file.expr(file.callOf(callee)) as Invocation;
      const listed = ids.includes(SPREAD) ? ids.slice(0, ids.indexOf(SPREAD)) : ids;
      const given = parametersGiven(parameters, { file, ids: listed });
      if (listed !== ids && !given.includes(parameter)) this.isOpen = true;
      if (isList && depth === 0) return;
      this.followAll(
        file,
        listed.filter((_, at) => given[at] === parameter),
        depth - Number(isList ?? false),
      );
    });
  }

  /** `this` is whatever the method around it is called on. */
  private visitSelf(file: SourceFile, id: ExprId, method: Entity | undefined): void {
    if (!method) {
      this.addValueAt(file, id);
      this.isOpen = true;
      return;
    }
    this.eachCall(method, (site) => this.follow(site.file, objectAt(site), 0));
  }

  private visitCall(file: SourceFile, id: ExprId, [, callee, ids]: Invocation, depth: number): void {
    const named = file.expr(callee);
    const name = isMention(named) ? named[1] : "";
    const receiver = receiverAt(file, callee);
    let functions = meaningsOf(file, callee).flatMap(({ entities }) => entities);
    if (functions.length === 0) {
      const { keeping, yielding, collecting } = file.rules.library;
      const isOfObject = named?.[0] === "member";
      if (isOfObject && (keeping?.has(name) || yielding?.has(name)))
        this.follow(file, receiver, depth + Number(!keeping?.has(name)));
      else if (!isOfObject && collecting?.has(name)) this.followAll(file, ids, depth);
      else if (depth === 0) this.addValueAt(file, id);
      else this.isOpen = true;
      const objects =
        name && file.expr(receiver)?.[0] !== "super" && receiver >= 0 && file.definitionsNamed(name).length > 0
          ? this.ask(file, receiver)
          : [];
      functions = objects
        .flatMap((object) => declaredMembers(object, { name, space: "call", from: file }))
        .flatMap(({ entities }) => entities);
    }
    for (const called of functions) {
      if (called.kind !== "function") this.isOpen = true;
      else if (givesItself(called)) this.follow(file, receiver, depth);
      else this.visitResults(called, this.holderAt(file, receiver), depth, file.expr(receiver)?.[0] === "super");
    }
  }

  private visitResults(called: Entity, holder: Entity | undefined, depth: number, isSuper: boolean): void {
    const others = isMember(called) && !isSuper ? called.file.program.once(overridesOf, called) : [];
    for (const body of [called, ...others]) {
      const owner = ownerOf(body);
      if (mayBeOne(holder, owner))
        this.holding(narrower(holder, owner), () => this.followAll(body.file, body.values ?? [], depth));
    }
  }
}

/** `self` in a method of a class, which is the class that the method was called on. */
function isOwnClass(file: SourceFile, id: ExprId): boolean {
  const expr = file.expr(id);
  const self = expr?.[0] === "classOf" ? file.expr(expr[1]) : undefined;
  return self?.[0] === "self" && file.entity(self[2])?.isStatic === true;
}

/** Whether one object can have both types. Any class may implement an interface further down. */
const mayBeOne = (a: Entity | undefined, b: Entity | undefined): boolean =>
  !a || !b || a === b || a.isAbstract === true || b.isAbstract === true || inherits(a, b) || inherits(b, a);

const narrower = (a: Entity | undefined, b: Entity | undefined): Entity | undefined =>
  a && (!b || inherits(a, b)) ? a : b;

/** The object on which a call runs a method: the new one, for a constructor that is called by its class. */
function objectAt({ file, callee }: CallSite): ExprId {
  const call = file.callOf(callee) as ExprId;
  return file.expr(call)?.[0] === "new" && valueAt(file, callee)?.kind === "class" ? call : receiverAt(file, callee);
}

const givesItself = ({ file, values }: Entity): boolean =>
  values?.every((value) => file.expr(value)?.[0] === "self") === true;

const overridesOf = (method: Entity): Entity[] => membersNamed(method).filter((other) => overrides(other, method));
