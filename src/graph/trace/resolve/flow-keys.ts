// Which keys an expression may be, so that a lookup in a registry gives only what is kept under those.

import { type ExprId, type Invocation, isMention, NONE, UNWRITTEN } from "../../../languages/shared/usage-form.ts";
import { beforeSpread, parametersFor, parametersGiven } from "./arguments.ts";
import { type CallSite, callSitesOf } from "./call-sites.ts";
import type { Assumption, Context, Keys } from "./flow-context.ts";
import { meaningsOf } from "./names.ts";
import { type Entity, isMember, type SourceFile } from "./source-file.ts";

/** How many expressions are looked at for one key. */
const MAX_STEPS = 200;

/** Keys are compared in one case, since registries often fold theirs. */
const keyOf = (text: string): string[] => [text.toLowerCase()];

export const isPosition = (key: string): boolean => /^\d+$/.test(key);

/** Undefined if it may be any. `maySearch` is asked before a function's callers are looked for. */
export function keysAt(
  file: SourceFile,
  id: ExprId | undefined,
  context: Context,
  maySearch = (_: Entity): boolean => false,
): Keys | undefined {
  const found = new KeySearch(maySearch).at(file, id ?? NONE, context);
  return found?.length ? [...new Set(found)].sort() : undefined;
}

/** Whether an expression may be one of some keys, and if so, what that says about the variable that it is. */
export function matching(file: SourceFile, id: ExprId, keys: Keys): { assumed?: Assumption } | undefined {
  const own = keysAt(file, id, {});
  if (own) return own.some((key) => keys.includes(key)) ? {} : undefined;
  const variable = localAt(file, id);
  const isKept = ({ values = [NONE] }: Entity): boolean => values.every((value) => localAt(file, value) === variable);
  return variable && declarationsOf(variable).slice(1).every(isKept) ? { assumed: { variable, keys } } : {};
}

/** What a call passes for a parameter. */
export function argumentFor(parameter: Entity, owner: Entity, { file, callee }: CallSite): ExprId {
  const [, , ids] = file.expr(file.callOf(callee)) as Invocation;
  const listed = beforeSpread(ids);
  const at = parametersGiven(parametersFor(owner, {}), { file, ids: listed }).indexOf(parameter);
  return parameter.isRest ? NONE : (listed[at] ?? NONE);
}

/** The key that an expression is, without what only changes its case or its type. */
function bare(file: SourceFile, id: ExprId): ExprId {
  const expr = file.expr(id);
  if (expr?.[0] === "labelled") return bare(file, expr[1]);
  const callee = expr?.[0] === "call" ? file.expr(expr[1]) : undefined;
  if (expr?.[0] !== "call" || !isMention(callee) || !file.rules.library.respelling?.has(callee[1])) return id;
  return bare(file, expr[2][0] ?? (callee[0] === "member" ? callee[4] : NONE));
}

/** A narrowing is none of them, since it gives no value. */
const declarationsOf = ({ file, scope, name }: Entity): Entity[] =>
  file.declaredIn(scope, name).filter(({ line, type }) => line !== UNWRITTEN || type === undefined);

function entityAt(file: SourceFile, id: ExprId): Entity | undefined {
  const [meaning, other] = isMention(file.expr(id)) ? meaningsOf(file, id) : [];
  return other ? undefined : meaning?.entities[0];
}

/** The first declaration of the local variable that an expression is. */
function localAt(file: SourceFile, id: ExprId): Entity | undefined {
  const entity = entityAt(file, bare(file, id));
  return entity?.kind === "variable" && !isMember(entity) ? declarationsOf(entity)[0] : undefined;
}

type Found = string[] | undefined;

function allOf<Item>(items: readonly Item[], find: (item: Item) => Found): Found {
  const keys: string[] = [];
  for (const item of items) {
    const found = find(item);
    if (!found) return undefined;
    keys.push(...found);
  }
  return keys;
}

class KeySearch {
  private steps = 0;
  private readonly open = new Set<Entity>();

  constructor(private readonly maySearch: (owner: Entity) => boolean) {}

  at(file: SourceFile, written: ExprId, context: Context): Found {
    const id = bare(file, written);
    const expr = file.expr(id);
    if (!expr || this.steps++ >= MAX_STEPS) return undefined;
    if (expr[0] === "builtin") return expr[3] ? keyOf(expr[3]) : expr[1] === "null" ? [] : undefined;
    if (expr[0] === "either") return allOf(expr[1], (option) => this.at(file, option, context));
    const entity = entityAt(file, id);
    if (entity?.kind === "type") return keyOf(entity.name);
    // A field may be assigned anywhere, and a constant only where it is declared.
    return entity?.kind === "variable" && !entity.isImplied ? this.ofVariable(entity, context) : undefined;
  }

  private ofVariable(variable: Entity, context: Context): Found {
    const all = declarationsOf(variable);
    const [first = variable] = all;
    if (context.assumed?.variable === first) return [...context.assumed.keys];
    if (this.open.has(first)) return [];
    this.open.add(first);
    const { file } = variable;
    const owner = file.entity(file.scope(variable.scope)?.owner);
    const keys = allOf(all, (each) => {
      if (owner?.kind === "function" && parametersFor(owner, {}).includes(each))
        return this.ofParameter(each, owner, context);
      return allOf(each.values?.length ? each.values : [NONE], (value) => this.at(file, value, context));
    });
    this.open.delete(first);
    return keys;
  }

  private ofParameter(parameter: Entity, owner: Entity, { entered, assumed }: Context): Found {
    const by = entered?.called === owner ? entered : undefined;
    const sites = by ? [by] : owner.name !== "" && this.maySearch(owner) ? callSitesOf(owner) : undefined;
    if (!sites?.length) return undefined;
    return allOf(sites, (site) =>
      this.at(site.file, argumentFor(parameter, owner, site), { entered: by?.outer, assumed }),
    );
  }
}
