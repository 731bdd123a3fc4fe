// Which objects can reach an expression: followed back through variables, fields, results, and the arguments of callers.
// It ignores the order of statements and merges the callers of a function, so what it finds is likely, and never exact.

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
import { roleOf } from "../../../syntax/file-role.ts";
import { parametersFor, parametersGiven } from "./arguments.ts";
import { assignmentsOf, type CallSite, callSitesOf } from "./call-sites.ts";
import { valueAt } from "./evaluate.ts";
import { isKnown } from "./fit.ts";
import { type Context, covers, entering, isA, mayBeOne, narrower, type Typed, writtenType } from "./flow-context.ts";
import { declaredMembers } from "./members.ts";
import { meaningsOf } from "./names.ts";
import { overridesOf, ownerOf } from "./overriding.ts";
import { type Entity, isMember, type SourceFile } from "./source-file.ts";

export interface Reaching {
  /** Instances and classes, one for each type. */
  values: Value[];
  /** For each place that could not be followed, the type that its objects have; undefined if they may have any. */
  lost: (Entity | undefined)[];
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

/** An expression; or, `depth` levels down, the things in the collection that it is. */
type Step = [file: SourceFile, id: ExprId, depth: number, context: Context];

class Flow {
  private readonly steps: Step[] = [];
  private readonly seen = new Map<SourceFile, Map<string, Context[]>>();
  private readonly searched = new Set<Entity>();
  private readonly found = new Map<unknown, Value>();
  private readonly lost = new Set<Entity | undefined>();
  /** The types that a field may be given by methods which nothing in the project calls. */
  private readonly offered = new Set<Entity | undefined>();
  /** How many calls that no type binds have been looked into. */
  private unbound = 0;
  /** That of the step being visited, which the steps that follow from it inherit. */
  private context: Context = {};

  constructor(private readonly nesting: number) {}

  from(start: SourceFile, first: ExprId): Reaching {
    this.follow(start, first, 0);
    for (const [file, id, depth, context] of this.steps) {
      this.context = context;
      this.visit(file, id, file.expr(id) as Expr, depth);
    }
    // An unused setter says no more about a field than the outside callers of a used one do.
    const lost = this.found.size > 0 ? this.lost : this.lost.union(this.offered);
    return { values: [...this.found.values()], lost: [...lost] };
  }

  private lose(): void {
    this.lost.add(this.context.bound);
  }

  private follow(file: SourceFile, id: ExprId | undefined, depth: number): void {
    const seen = this.seen.getOrInsertComputed(file, () => new Map()).getOrInsertComputed(`${id} ${depth}`, () => []);
    if (id === undefined || id < 0 || depth > MAX_NESTING || this.steps.length >= MAX_STEPS) this.lose();
    else if (!seen.some((earlier) => covers(earlier, this.context))) {
      seen.push(this.context);
      this.steps.push([file, id, depth, this.context]);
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
    else if (expr[0] === "tested") this.through({ file, type: id }, depth, () => this.follow(file, expr[1], depth));
    else if (expr[0] === "element" || expr[0] === "index") this.follow(file, expr[1], depth + 1);
    else if (expr[0] === "builtin") this.followAll(file, depth > 0 ? expr[2] : [], depth - 1);
    else if (expr[0] === "parameter") this.visitCallback(file, id, expr, depth);
    else if (depth > 0) this.visitCollection(file, id, expr, depth);
    else if (this.context.isMade && (expr[0] === "new" || expr[0] === "instance")) this.lose();
    else if (expr[0] === "self") this.visitSelf(file, id, file.entity(expr[2]));
    else if (expr[0] === "classOf" && isOwnClass(file, id)) this.follow(file, expr[1], 0);
    else if (expr[0] === "new" ? !isKnown(valueAt(file, id)) : expr[0] === "instance" && isOwnClass(file, expr[1])) {
      this.within({ isMade: true }, () => this.follow(file, expr[1] as ExprId, 0));
    } else this.addValueAt(file, id);
  }

  private add(reached: Value): void {
    if (this.context.isMade && reached.kind !== "class") return;
    const value = this.context.isMade && reached.kind === "class" ? reached.of : reached;
    const type = value.kind === "class" ? value.of : value;
    const { bound, isUnsure } = this.context;
    if (value.kind === "external" && isKnown(value) && !bound && !isUnsure) this.found.set(value.name, value);
    if (type.kind !== "instance" || (bound && !isA(type.type, bound))) return;
    if (isUnsure) this.lost.add(value === type ? type.type : undefined);
    else
      this.found.set(value === type ? type.type : type.type.file.scope(type.type.members), {
        ...value,
        isGuess: false,
      });
  }

  private addValueAt(file: SourceFile, id: ExprId): void {
    const value = valueAt(file, id);
    const made = value?.kind === "class" ? value.of : value;
    // `this` may be of any subclass.
    if (!value || value.isGuess || (made?.kind === "instance" && made.isSelf)) this.lose();
    for (const option of optionsOf(value)) this.add(option);
  }

  private ask(file: SourceFile, id: ExprId): Value[] {
    const answer = this.nesting < MAX_NESTING && id >= 0 ? reaching(file, id, this.nesting + 1) : undefined;
    if (!answer || answer.lost.length > 0) this.lose();
    return answer?.values ?? [];
  }

  /** Runs a search of other files, if this question may still make one. */
  private search<Found>(entity: Entity, find: (entity: Entity) => Found[] | undefined): Found[] {
    const mayStart = this.searched.has(entity) || this.searched.size < MAX_SEARCHES;
    const found = mayStart ? find(entity) : undefined;
    if (mayStart) this.searched.add(entity);
    // A test is called by its framework, and a constructor by a container.
    const isCalledUnseen = entity.isConstructor || roleOf(entity.file.path) === "test";
    if (found?.length === 0 && this.context.isStored && !isCalledUnseen) this.offered.add(this.context.bound);
    else if (!found?.length) this.lose();
    return found ?? [];
  }

  private within(change: Context, work: () => void): void {
    const outer = this.context;
    this.context = { ...outer, ...change };
    work();
    this.context = outer;
  }

  /** Goes on through a variable or a result, which lets only objects of its written type pass. */
  private through(declared: Typed, depth: number, work: () => void): void {
    const type = this.context.isMade ? undefined : writtenType(declared, depth);
    const { bound } = this.context;
    // Of two unrelated types, the one nearer to the start is kept, since that is what the call needs.
    if (mayBeOne(bound, type)) this.within({ bound: narrower(type, bound) }, work);
  }

  /** What is known of the class of an object whose member is used. */
  private holderAt(file: SourceFile, object: ExprId): Entity | undefined {
    const value = valueAt(file, object);
    if (value?.kind !== "instance" || value.isGuess) return undefined;
    return value.isSelf ? narrower(this.context.holder, value.type) : value.type;
  }

  /** Visits the calls of a method that may be on the object in hand: only the one by which it was entered, if it was. */
  private eachCall(method: Entity, visit: (site: CallSite) => void): void {
    const { holder, bound, entered, isUnsure } = this.context;
    const by = entered?.called === method ? entered : undefined;
    for (const site of by ? [by] : this.search(method, callSitesOf)) {
      const runs = site === by || !site.isUnsure || this.runsAt(site, method);
      // Without a type to go by, what such a call passes is most likely meant for another method.
      if (runs === undefined && !bound) this.lose();
      if (!(runs ?? bound)) continue;
      const object = valueAt(site.file, objectAt(site));
      const known = object?.kind === "instance" && !object.isGuess ? object : undefined;
      const isTold = holder !== undefined && holder !== ownerOf(method);
      if (isTold && !mayBeOne(holder, known?.type)) continue;
      const own = known?.isSelf ? narrower(holder, known.type) : undefined;
      this.within({ holder: own, entered: by?.outer, isUnsure: isUnsure || !runs }, () => visit(site));
    }
  }

  /** Whether an object with this method reaches a call that no type binds; undefined if that cannot be told. */
  private runsAt({ file, callee }: CallSite, method: Entity): boolean | undefined {
    const receiver = receiverAt(file, callee);
    if (this.nesting > 0 || receiver < 0 || this.unbound++ >= MAX_SEARCHES) return undefined;
    const { values, lost } = reaching(file, receiver, 1);
    if (methodsOf(values, method.name, file).includes(method)) return true;
    return lost.length > 0 || values.length === 0 ? undefined : false;
  }

  /** The things in an object are what its methods for indexing and looping give, or what a library's one was made from. */
  private visitCollection(file: SourceFile, id: ExprId, expr: Expr, depth: number): void {
    const { indexMethod = "", iterateMethod, library } = file.rules;
    const object = valueAt(file, id);
    if (expr[0] === "new" && object?.kind === "external" && library.collecting?.has(object.name)) {
      this.follow(file, expr[2][0], depth);
      return;
    }
    const objects = object?.kind === "instance" ? [object] : [];
    const [indexers, iterators] = [methodsOf(objects, indexMethod, file), methodsOf(objects, iterateMethod, file)];
    if (indexers.length + iterators.length === 0) this.lose();
    this.within({ holder: this.holderAt(file, id), entered: undefined }, () => {
      for (const each of indexers) this.followAll(each.file, each.values ?? [NONE], depth - 1);
      for (const each of iterators) this.followAll(each.file, each.values ?? [NONE], depth);
    });
  }

  /** A block is given the things of a collection, or what the method that takes it yields. */
  private visitCallback(
    file: SourceFile,
    id: ExprId,
    [, callback, position]: Extract<Expr, { 0: "parameter" }>,
    depth: number,
  ): void {
    const context = file.expr(file.entity(callback)?.context);
    const call = context?.[0] === "expected" ? (file.expr(context[1]) as Invocation) : undefined;
    const callee = call?.[1] ?? NONE;
    const methods = meaningsOf(file, callee).flatMap(({ entities }) => entities);
    const yielded = methods.flatMap((method) =>
      method.file
        .named(YIELDED + position)
        .filter((each) => each.file.entity(each.file.scope(each.scope)?.owner) === method),
    );
    this.within({ holder: this.holderAt(file, receiverAt(file, callee)), entered: undefined }, () => {
      for (const each of yielded) this.followAll(each.file, each.values ?? [], depth);
    });
    if (yielded.length > 0) return;
    const items = call && file.rules.library.itemsVisited?.(file, call, position);
    if (items !== undefined) this.follow(file, items, depth + 1);
    else if (depth === 0) this.addValueAt(file, id);
    if (items === undefined || methods.length > 0) this.lose();
  }

  private visitMention(file: SourceFile, id: ExprId, depth: number): void {
    const entities = meaningsOf(file, id).flatMap((meaning) => meaning.entities);
    if (entities.length === 0) this.lose();
    for (const entity of entities) {
      if (entity.kind !== "variable") this.addValueAt(file, id);
      else if (isMember(entity)) this.through(entity, depth, () => this.visitField(file, id, entity, depth));
      else this.through(entity, depth, () => this.visitLocal(file, id, entity, depth));
    }
  }

  private visitField(file: SourceFile, id: ExprId, field: Entity, depth: number): void {
    const holder = this.holderAt(file, receiverAt(file, id));
    for (const each of this.search(field, assignmentsOf)) {
      const owner = ownerOf(each);
      if (!mayBeOne(holder, owner)) continue;
      this.within({ holder: narrower(holder, owner), entered: undefined, isStored: true }, () =>
        this.visitVariable(each, field, depth),
      );
    }
  }

  private visitLocal(file: SourceFile, id: ExprId, local: Entity, depth: number): void {
    const type = local.file.expr(local.type);
    if (type?.[0] === "tested" && depth === 0) {
      this.follow(local.file, type[1], depth);
      return;
    }
    const isLater = ({ from = 0 }: Entity): boolean => local.file === file && from > Math.max(id, local.from ?? 0);
    const all = local.file.variablesFor(local.name).filter((each) => each.scope === local.scope && !isLater(each));
    const last = local.file === file ? all.findLast(({ holdsUntil = NONE }) => id < holdsUntil) : undefined;
    for (const each of all)
      if (each.name !== local.name || (each.from ?? 0) >= (last?.from ?? 0)) this.visitVariable(each, local, depth);
  }

  /** One of the declarations that stand for `named`: itself, an assignment to it, or one to an element of it. */
  private visitVariable(variable: Entity, named: Entity, depth: number): void {
    const { file, values = [], line } = variable;
    const owner = file.entity(file.scope(variable.scope)?.owner);
    const isParameter = owner?.kind === "function" && parametersFor(owner, {}).includes(variable);
    if (variable.name !== named.name) this.followAll(file, depth > 0 ? values : [], depth - 1);
    else if (isParameter && owner.name !== "")
      this.through(variable, depth, () => this.visitParameter(owner, variable, depth));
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
      if (listed !== ids && !given.includes(parameter)) this.lose();
      if (isList && listed !== ids) this.lose();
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
      this.lose();
      return;
    }
    // Every subclass runs the constructor, however it is made.
    if (method.isConstructor && !this.context.entered) this.lost.add(narrower(this.context.bound, ownerOf(method)));
    this.eachCall(method, (site) => this.follow(site.file, objectAt(site), 0));
  }

  private visitCall(file: SourceFile, id: ExprId, [, callee]: Invocation, depth: number): void {
    const receiver = receiverAt(file, callee);
    const bound = meaningsOf(file, callee).flatMap(({ entities }) => entities);
    for (const called of bound.length > 0 ? bound : this.visitUnbound(file, id, depth)) {
      if (called.kind !== "function") this.lose();
      else if (givesItself(called)) this.follow(file, receiver, depth);
      else this.through(called, depth, () => this.visitResults(called, { file, callee }, depth));
    }
  }

  /** Follows a call as one of the library's, and gives the methods that objects of the project have for it. */
  private visitUnbound(file: SourceFile, id: ExprId, depth: number): Entity[] {
    const [, callee, ids] = file.expr(id) as Invocation;
    const named = file.expr(callee);
    const name = isMention(named) ? named[1] : "";
    const receiver = receiverAt(file, callee);
    const mayBeOurs = name && receiver >= 0 && file.expr(receiver)?.[0] !== "super";
    const objects = mayBeOurs && file.definitionsNamed(name).length > 0 ? this.ask(file, receiver) : [];
    const methods = methodsOf(objects, name, file);
    const { keeping, yielding, mapping, collecting, picking, doubling, raising } = file.rules.library;
    const isOfObject = named?.[0] === "member";
    if (isOfObject && keeping?.has(name)) this.follow(file, receiver, depth);
    else if (isOfObject && yielding?.has(name)) this.follow(file, receiver, depth + 1);
    else if (!isOfObject && collecting?.has(name)) this.followAll(file, ids, depth);
    else if (!isOfObject && picking?.has(name)) this.follow(file, ids[0], depth + 1);
    else if (isOfObject && mapping?.has(name)) this.visitMapped(file, id, depth);
    else if (doubling?.has(name)) for (const double of optionsOf(valueAt(file, id))) this.add(double);
    else if (methods.length > 0 || raising?.has(name)) return methods;
    else if (depth === 0) this.addValueAt(file, id);
    else this.lose();
    return methods;
  }

  /** The things in what `map` gives are what its block returns. */
  private visitMapped(file: SourceFile, call: ExprId, depth: number): void {
    const contexts = file.usage.exprs.find("expected", call);
    const block = file.entities.find(({ context = NONE }) => contexts.includes(context));
    if (depth > 0) this.followAll(file, block?.values ?? [NONE], depth - 1);
  }

  private visitResults(called: Entity, site: CallSite, depth: number): void {
    const receiver = receiverAt(site.file, site.callee);
    const holder = this.holderAt(site.file, receiver);
    const isSuper = site.file.expr(receiver)?.[0] === "super";
    const others = isMember(called) && !isSuper ? overridesOf(called) : [];
    for (const body of [called, ...others]) {
      const owner = ownerOf(body);
      if (!mayBeOne(holder, owner)) continue;
      const entered = entering({ ...site, called: body }, this.context.entered);
      this.within({ holder: narrower(holder, owner), entered }, () =>
        this.through(body, depth, () => this.followAll(body.file, body.values ?? [], depth)),
      );
    }
  }
}

/** What some objects have under the name of a method. */
export function methodsOf(objects: Value[], name: string, from: SourceFile): Entity[] {
  const meanings = objects.flatMap((object) => declaredMembers(object, { name, space: "call", from }));
  return [...new Set(meanings.flatMap(({ entities }) => entities))];
}

/** `self` in a method of a class, which is the class that the method was called on. */
function isOwnClass(file: SourceFile, id: ExprId): boolean {
  const expr = file.expr(id);
  const self = expr?.[0] === "classOf" ? file.expr(expr[1]) : undefined;
  return self?.[0] === "self" && file.entity(self[2])?.isStatic === true;
}

/** The object on which a call runs a method: the new one, for a constructor that is called by its class. */
function objectAt({ file, callee }: CallSite): ExprId {
  const call = file.callOf(callee) as ExprId;
  return file.expr(call)?.[0] === "new" && valueAt(file, callee)?.kind === "class" ? call : receiverAt(file, callee);
}

const givesItself = ({ file, values }: Entity): boolean =>
  values?.every((value) => file.expr(value)?.[0] === "self") === true;
