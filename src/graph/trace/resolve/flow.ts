// Which objects can reach an expression: followed back through variables, fields, results, and the arguments of callers.
// It ignores the order of statements and merges the callers of a function, so what it finds is likely, and never exact.

import { optionsOf, type Value } from "../../../languages/shared/resolve/values.ts";
import {
  type Expr,
  type ExprId,
  type Invocation,
  isMention,
  type Mention,
  NONE,
  SUPPLIED,
  UNWRITTEN,
  YIELDED,
} from "../../../languages/shared/usage-form.ts";
import { roleOf } from "../../../syntax/file-role.ts";
import { isA } from "./ancestry.ts";
import { beforeSpread, parametersFor, parametersGiven } from "./arguments.ts";
import { assignmentsOf, breadthOf, type CallSite, callSitesOf, heirsOf } from "./call-sites.ts";
import { valueAt } from "./evaluate.ts";
import { isKnown } from "./fit.ts";
import { type Context, covers, entering, mayBeOne, narrower, type Typed, writtenType } from "./flow-context.ts";
import { argumentFor, isPosition, keysAt, matching } from "./flow-keys.ts";
import { declaredMembers, methodsOf } from "./members.ts";
import { meaningsOf } from "./names.ts";
import { isFixed, overridesOf, ownerOf } from "./overriding.ts";
import { type Entity, isMember, type SourceFile } from "./source-file.ts";

export interface Reaching {
  /** Instances and classes, one for each type. */
  values: Value[];
  /** For each place that could not be followed, the type that its objects have; undefined if they may have any. */
  lost: (Entity | undefined)[];
  /** The steps that it took, or would have taken with nothing cached, so that answers do not depend on their order. */
  cost: number;
}

/** The steps that a question may take, by how deeply it is nested. Those of the questions that it asks count too. */
const BUDGETS = [6000, 1500, 400];
/** Looking for a name's uses costs this many steps for each file that has the name, since those must be analysed. */
const STEPS_A_FILE = 10;
/** The functions whose callers it looks for to learn a key. */
const MAX_KEY_SEARCHES = 2;
/** How deeply collections may nest. */
const MAX_NESTING = 2;

export function reaching(file: SourceFile, id: ExprId, nesting = 0): Reaching {
  const key = `${id} ${nesting}`;
  const known = file.flows.getOrInsertComputed(key, () => new Flow(nesting, file, id));
  const answer = known instanceof Flow ? known.finish() : known;
  file.flows.set(key, answer);
  return answer;
}

/** What a method is called on: the value before its dot, or the receiver that a bare name implies. */
export function receiverAt(file: SourceFile, callee: ExprId): ExprId {
  const expr = file.expr(callee);
  if (!isMention(expr)) return NONE;
  return expr[0] === "member" ? expr[4] : (file.scope(expr[4])?.receiver ?? NONE);
}

/** An expression; or, `depth` levels down, the things in the collection that it is. */
type Step = [file: SourceFile, id: ExprId, depth: number, context: Context];

/** One that needs a file which is not loaded yet goes on from that step, so a step must be safe to repeat. */
export class Flow {
  private readonly steps: Step[] = [];
  private readonly seen = new Map<SourceFile, Map<string, Context[]>>();
  /** The searches and the answers that it has paid for. */
  private readonly paid = new Set<Entity | Reaching>();
  private readonly searchedForKeys = new Set<Entity>();
  private readonly found = new Map<unknown, Value>();
  private readonly lost = new Set<Entity | undefined>();
  /** The types that a field may be given by methods which nothing in the project calls. */
  private readonly offered = new Set<Entity | undefined>();
  private visited = 0;
  private cost = 0;
  /** That of the step being visited, which the steps that follow from it inherit. */
  private context: Context = {};

  constructor(
    private readonly nesting: number,
    start: SourceFile,
    first: ExprId,
  ) {
    this.follow(start, first, 0);
  }

  finish(): Reaching {
    for (; this.visited < this.steps.length; this.visited++) {
      const [file, id, depth, context] = this.steps[this.visited] as Step;
      const expr = file.expr(id) as Expr;
      // A key is spent once the things of its collection have been sorted out by it.
      const isSpent = (context.keys?.length ?? 0) > depth && expr[0] !== "either" && expr[0] !== "keyed";
      this.context = isSpent ? { ...context, keys: context.keys?.slice(0, depth) } : context;
      this.visit(file, id, expr, depth);
    }
    // An unused setter says no more about a field than the outside callers of a used one do.
    const lost = this.found.size > 0 ? this.lost : this.lost.union(this.offered);
    return { values: [...this.found.values()], lost: [...lost], cost: this.cost };
  }

  private get room(): number {
    return (BUDGETS[this.nesting] ?? 0) - this.cost;
  }

  private pay(item: Entity | Reaching, cost: number): void {
    if (!this.paid.has(item)) this.cost += cost;
    this.paid.add(item);
  }

  /** Pays for a search of other files, if there is room for it. */
  private affords(entity: Entity): boolean {
    const cost = this.paid.has(entity) ? 0 : breadthOf(entity) * STEPS_A_FILE;
    if (cost === 0 || cost <= this.room) this.pay(entity, cost);
    return this.paid.has(entity);
  }

  /** The answer to a question of its own, if there is room for one. */
  private inquire(file: SourceFile, id: ExprId): Reaching | undefined {
    const known = file.flows.get(`${id} ${this.nesting + 1}`);
    if (known && !(known instanceof Flow) && this.paid.has(known)) return known;
    if (id < 0 || this.room < (BUDGETS[this.nesting + 1] ?? Infinity)) return undefined;
    const answer = reaching(file, id, this.nesting + 1);
    this.pay(answer, answer.cost);
    return answer;
  }

  private lose(): void {
    this.lost.add(this.context.bound);
  }

  private follow(file: SourceFile, id: ExprId | undefined, depth: number): void {
    const seen = this.seen.getOrInsertComputed(file, () => new Map()).getOrInsertComputed(`${id} ${depth}`, () => []);
    if (seen.some((earlier) => covers(earlier, this.context))) return;
    if (id === undefined || id < 0 || depth > MAX_NESTING || this.room <= 0) this.lose();
    else {
      this.cost++;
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
    else if (expr[0] === "labelled" || expr[0] === "super" || expr[0] === "fixed") this.follow(file, expr[1], depth);
    else if (expr[0] === "tested") this.through({ file, type: id }, depth, () => this.follow(file, expr[1], depth));
    else if (expr[0] === "element") this.follow(file, expr[1], depth + 1);
    else if (expr[0] === "index") this.visitLookup(file, expr[1], expr[2], depth);
    else if (expr[0] === "keyed") this.visitEntry(file, expr[1], expr[2], depth);
    else if (expr[0] === "builtin") this.followAll(file, depth > 0 ? expr[2] : [], depth - 1);
    else if (expr[0] === "parameter") this.visitCallback(file, file.entity(expr[1]), expr[2], depth, id);
    else if (depth > 0) this.visitCollection(file, id, expr, depth);
    else if (this.context.isMade && (expr[0] === "new" || expr[0] === "instance")) this.lose();
    else if (expr[0] === "self") this.visitSelf(file, id, file.entity(expr[2]));
    else if (expr[0] === "classOf" && isOwnClass(file, id)) this.follow(file, expr[1], 0);
    else if (expr[0] === "classOf") this.visitClassOf(file, id, expr[1]);
    else if (expr[0] === "new" ? !isKnown(valueAt(file, id)) : expr[0] === "instance" && isOwnClass(file, expr[1])) {
      this.within({ isMade: true }, () => this.follow(file, expr[1] as ExprId, 0));
    } else this.addValueAt(file, id);
  }

  private visitLookup(file: SourceFile, items: ExprId, key: ExprId | undefined, depth: number): void {
    const searched = this.searchedForKeys;
    const maySearch = (owner: Entity): boolean =>
      this.nesting === 0 &&
      (searched.size < MAX_KEY_SEARCHES ? searched.add(owner) : searched).has(owner) &&
      this.affords(owner);
    const keys = [...(this.context.keys ?? [])];
    keys[depth] = keysAt(file, key, this.context, maySearch);
    this.within(keys[depth] ? { keys } : {}, () => this.follow(file, items, depth + 1));
  }

  private visitEntry(file: SourceFile, value: ExprId, key: ExprId, depth: number): void {
    const sought = this.context.keys?.[depth];
    const learnt = sought ? matching(file, key, sought) : {};
    if (learnt)
      this.within({ ...learnt, keys: this.context.keys?.slice(0, depth) }, () => this.follow(file, value, depth));
  }

  private visitClassOf(file: SourceFile, id: ExprId, object: ExprId): void {
    const answer = this.inquire(file, object);
    for (const of of answer?.values ?? []) if (of.kind === "instance") this.add({ kind: "class", of, parameters: [] });
    if (!answer || answer.lost.length > 0) this.addValueAt(file, id);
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
    const answer = this.inquire(file, id);
    if (!answer || answer.lost.length > 0) this.lose();
    return answer?.values ?? [];
  }

  /** Runs a search of other files, if this question may still make one. */
  private search<Found>(entity: Entity, find: (entity: Entity) => Found[] | undefined): Found[] {
    const found = this.affords(entity) ? find(entity) : undefined;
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
    const { holder, bound, entered, isUnsure, assumed } = this.context;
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
      const isOfKey = assumed && parametersFor(method, {}).includes(assumed.variable);
      const learnt = isOfKey
        ? matching(site.file, argumentFor(assumed.variable, method, site), assumed.keys)
        : { assumed };
      if (!learnt) continue;
      const change = { holder: own, entered: by?.outer, isUnsure: isUnsure || !runs, assumed: learnt.assumed };
      this.within(change, () => visit(site));
    }
  }

  /** Whether an object with this method reaches a call that no type binds; undefined if that cannot be told. */
  private runsAt({ file, callee }: CallSite, method: Entity): boolean | undefined {
    const answer = this.nesting === 0 ? this.inquire(file, receiverAt(file, callee)) : undefined;
    if (!answer) return undefined;
    const { values, lost } = answer;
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
      for (const each of indexers) {
        const [[variable], keys] = [parametersFor(each, {}), this.context.keys?.[depth - 1]];
        this.within({ assumed: variable && keys && { variable, keys } }, () =>
          this.followAll(each.file, each.values ?? [NONE], depth - 1),
        );
      }
      for (const each of iterators) this.followAll(each.file, each.values ?? [NONE], depth);
    });
  }

  /** A block is given the things of a collection, or what the method that takes it yields. */
  private visitCallback(
    file: SourceFile,
    callback: Entity | undefined,
    position: number,
    depth: number,
    id: ExprId = NONE,
  ): void {
    const context = file.expr(callback?.context);
    const call = context?.[0] === "expected" ? (file.expr(context[1]) as Invocation) : undefined;
    const callee = call?.[1] ?? NONE;
    const methods = meaningsOf(file, callee).flatMap(({ entities }) => entities);
    const yielded = methods.flatMap((method) => recordsOf(method, YIELDED + position));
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
    const bound = meaningsOf(file, id).flatMap((meaning) => meaning.entities);
    const entities = bound.length > 0 ? bound : this.fieldsAt(file, id);
    if (entities.length === 0) this.lose();
    for (const entity of entities) {
      if (entity.kind !== "variable") this.addValueAt(file, id);
      else if (isMember(entity)) this.through(entity, depth, () => this.visitField(file, id, entity, depth));
      else this.through(entity, depth, () => this.visitLocal(file, id, entity, depth));
    }
  }

  /** The fields that a mention names in the objects that reach it, or, in a mixin, in the classes that have that. */
  private fieldsAt(file: SourceFile, id: ExprId): Entity[] {
    const [op, name, , space, object] = file.expr(id) as Mention;
    if (op !== "member" || space !== "value") return [];
    const self = valueAt(file, object);
    const isOwn = self?.kind === "instance" && self.isSelf;
    const objects = isOwn ? (this.affords(self.type) ? heirsOf(self.type) : []) : this.ask(file, object);
    // A mixin sees the private fields of its classes.
    const fromOf = (holder: Value): SourceFile => (holder.kind === "instance" ? holder.type.file : file);
    return objects
      .flatMap((holder) => declaredMembers(holder, { name, space, from: fromOf(holder) }))
      .flatMap(({ entities }) => entities);
  }

  private visitField(file: SourceFile, id: ExprId, field: Entity, depth: number): void {
    const holder = this.holderAt(file, receiverAt(file, id));
    for (const each of this.search(field, assignmentsOf)) {
      const owner = ownerOf(each);
      if (!mayBeOne(holder, owner)) continue;
      this.within({ holder: narrower(holder, owner), entered: undefined, assumed: undefined, isStored: true }, () =>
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
    else if (isParameter && values.length === 0)
      this.visitCallback(file, owner, parametersFor(owner, {}).indexOf(variable), depth);
    // A narrowing gives the variable a type, and no value.
    else if (line !== UNWRITTEN || variable.type === undefined) this.followAll(file, values, depth);
  }

  private visitParameter(owner: Entity, parameter: Entity, depth: number): void {
    const parameters = parametersFor(owner, {});
    const isList = parameter.isRest && !parameter.label;
    const supplied = recordsOf(owner, SUPPLIED + parameters.indexOf(parameter));
    for (const { file, values = [] } of supplied) this.followAll(file, values, depth);
    if (supplied.length > 0 && !parameter.isOptional) return;
    this.eachCall(owner, ({ file, callee }) => {
      const [, , ids] = file.expr(file.callOf(callee)) as Invocation;
      const listed = beforeSpread(ids);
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
    const { keeping, yielding, mapping, folding, collecting, picking, doubling, raising } = file.rules.library;
    const isOfObject = named?.[0] === "member";
    if (isOfObject && keeping?.has(name)) this.visitRearranged(file, [receiver], depth);
    else if (isOfObject && yielding?.has(name)) this.visitLookup(file, receiver, ids[0], depth);
    else if (!isOfObject && collecting?.has(name)) this.visitRearranged(file, ids, depth);
    else if (!isOfObject && picking?.has(name)) this.follow(file, ids[0], depth + 1);
    else if (isOfObject && mapping?.has(name))
      this.followAll(file, depth > 0 ? resultsOfBlock(file, id) : [], depth - 1);
    else if (isOfObject && folding?.has(name)) this.followAll(file, [...ids, ...resultsOfBlock(file, id)], depth);
    else if (doubling?.has(name)) for (const double of optionsOf(valueAt(file, id))) this.add(double);
    else if (methods.length > 0 || raising?.has(name)) return methods;
    else if (depth === 0) this.addValueAt(file, id);
    else this.lose();
    return methods;
  }

  /** A collection that is made from others has their things under the same names, but not in the same places. */
  private visitRearranged(file: SourceFile, ids: readonly ExprId[], depth: number): void {
    const keys = this.context.keys?.map((each, at) => (at === depth - 1 && each?.some(isPosition) ? undefined : each));
    this.within({ keys }, () => this.followAll(file, ids, depth));
  }

  private visitResults(called: Entity, site: CallSite, depth: number): void {
    const receiver = receiverAt(site.file, site.callee);
    const holder = this.holderAt(site.file, receiver);
    const others = isMember(called) && !isFixed(site.file, receiver) ? overridesOf(called) : [];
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

/** What the block that is given to a call returns. */
function resultsOfBlock(file: SourceFile, call: ExprId): ExprId[] {
  const contexts = file.usage.exprs.find("expected", call);
  return file.entities.find(({ context = NONE }) => contexts.includes(context))?.values ?? [NONE];
}

/** The variables in which a function's reader has recorded something about it. */
const recordsOf = (owner: Entity, name: string): Entity[] =>
  owner.file.named(name).filter(({ file, scope }) => file.entity(file.scope(scope)?.owner) === owner);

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
