import { Groups } from "../../../base/groups.ts";
import type { Located } from "../../../index/project-index.ts";
import { rulesOf } from "../../../languages/shared/resolve/all.ts";
import type { Rules } from "../../../languages/shared/resolve/rules.ts";
import type { Meaning, Value } from "../../../languages/shared/resolve/values.ts";
import {
  type Declaration,
  type DeclarationId,
  type Expr,
  type ExprId,
  INDEX_MEMBER,
  isInvocation,
  isMention,
  type Mention,
  NONE,
  type Scope,
  type ScopeId,
  UNWRITTEN,
} from "../../../languages/shared/usage-form.ts";
import type { LoadedUsage } from "../../../syntax/usage/packed.ts";
import type { Project } from "../../../workspace/project.ts";
import type { Modules } from "../../modules/modules.ts";
import type { Flow, Reaching } from "./flow.ts";
import type { Entry } from "./memo.ts";
import type { Loaded, Program } from "./program.ts";
import type { Verdict } from "./referents.ts";

/** A declaration in its file. There is one object for each, so they compare by identity. */
export interface Entity extends Declaration {
  file: SourceFile;
}

/** A file's usage, with the tables that resolving needs and the answers found so far. */
export class SourceFile {
  readonly rules: Rules;
  readonly entities: Entity[];
  readonly meanings = new Map<string, Entry<Meaning[]>>();
  readonly values = new Map<ExprId | Entity, Entry<Value>>();
  readonly ancestries = new Map<Entity, Entry<Value[]>>();
  readonly verdicts = new Map<ExprId, Verdict>();
  readonly flows = new Map<string, Flow | Reaching>();
  private readonly byName: Groups<string, Entity>;
  /** Filled for the names that are asked for: a trace loads hundreds of files to look at a few names in each. */
  private readonly byNameAndScope = new Map<string, Map<ScopeId | undefined, Entity[]>>();
  private readonly renamings: Groups<string | undefined, Entity>;
  private called?: ReadonlySet<ExprId>;

  constructor(
    readonly program: Program,
    private readonly loaded: Loaded,
    readonly path: string,
    readonly usage: LoadedUsage,
  ) {
    this.rules = rulesOf(this.language);
    this.entities = usage.declarations.map((declaration) => Object.assign({ file: this }, declaration));
    const givenOnce = this.entities.filter(
      ({ kind, values, isImplied }) => (kind === "import" || kind === "variable") && values?.length === 1 && !isImplied,
    );
    this.renamings = new Groups(givenOnce, ({ values }) => this.nameOf(usage.exprs.peek(values?.[0] ?? NONE)));
    this.byName = new Groups(this.entities, ({ name }) => name);
  }

  /** Frees the answers about its expressions, for a caller that asks about all of them once. */
  forgetAnswers(): void {
    for (const table of [this.meanings, this.values, this.verdicts, this.flows]) table.clear();
    this.usage.exprs.forgetUnpacked();
    this.called = undefined;
  }

  get modules(): Modules {
    return this.loaded.modules;
  }

  /** The definitions of a name in its project. */
  definitionsNamed(name: string): Located[] {
    return this.program.definitionsNamed(this.project, name);
  }

  get project(): Project {
    return this.modules.project;
  }

  get language(): string | undefined {
    return this.modules.index.fileAt(this.path)?.language;
  }

  expr(id: ExprId | undefined): Expr | undefined {
    return this.usage.exprs.at(id ?? NONE);
  }

  scope(id: ScopeId | undefined): Scope | undefined {
    return this.usage.scopes[id ?? NONE];
  }

  entity(id: DeclarationId | undefined): Entity | undefined {
    return this.entities[id ?? NONE];
  }

  entitiesAt(ids: readonly DeclarationId[] = []): Entity[] {
    return ids.map((id) => this.entities[id] as Entity);
  }

  named(name: string): readonly Entity[] {
    return this.byName.get(name);
  }

  declaredIn(scope: ScopeId | undefined, name: string): readonly Entity[] {
    const named = this.byName.get(name);
    if (named.length === 0) return [];
    const byScope = (): Map<ScopeId, Entity[]> => Map.groupBy(named, (entity) => entity.scope);
    return this.byNameAndScope.getOrInsertComputed(name, byScope).get(scope) ?? [];
  }

  /** The variables of a name, and the records of what is put into them. */
  variablesFor(name: string): Entity[] {
    return [...this.named(name), ...this.named(name + INDEX_MEMBER)].filter(({ kind }) => kind === "variable");
  }

  mentionsOf(name: string): readonly ExprId[] {
    return this.usesOf(name).filter((id) => (this.expr(id) as Mention)[2] !== UNWRITTEN);
  }

  /** Its mentions, with those that the code only implies. */
  usesOf(name: string): readonly ExprId[] {
    const { exprs } = this.usage;
    return [...exprs.find("name", name), ...exprs.find("member", name)].sort((a, b) => a - b);
  }

  /** Imports, exports and variables that are given just one thing of this name, and so may be another name for it. */
  renamingsOf(name: string): readonly Entity[] {
    return this.renamings.get(name);
  }

  private nameOf(expr: Expr | undefined): string | undefined {
    if (expr?.[0] === "declared") return this.entity(expr[1])?.name;
    // What `require` gives may be the default export itself.
    if (expr?.[0] === "module") return "default";
    return isMention(expr) ? expr[1] : undefined;
  }

  /** How many type arguments follow the name of a type. */
  typeArgumentsOf(id: ExprId): number {
    if (!this.rules.countsTypeArguments) return 0;
    const { exprs } = this.usage;
    const counts = [...exprs.find("instance", id), ...exprs.find("new", id)].map((user) => {
      const expr = exprs.at(user);
      return expr?.[0] === "instance" ? expr[2].length : expr?.[0] === "new" ? expr[3].length : 0;
    });
    return counts.findLast((count) => count > 0) ?? 0;
  }

  /** Everything that is called. */
  get callees(): Iterable<ExprId> {
    this.called ??= new Set(this.usage.exprs.entries().flatMap(([, expr]) => (isInvocation(expr) ? [expr[1]] : [])));
    return this.called;
  }

  /** The call whose callee this is. */
  callOf(callee: ExprId): ExprId | undefined {
    const { exprs } = this.usage;
    return exprs.find("call", callee).at(-1) ?? exprs.find("new", callee).at(-1);
  }
}

export function isMember({ file, scope }: Entity): boolean {
  return file.scope(scope)?.kind === "members";
}
