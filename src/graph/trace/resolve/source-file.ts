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
  NONE,
  type Scope,
  type ScopeId,
  UNWRITTEN,
  type Usage,
} from "../../../languages/shared/usage-form.ts";
import type { Project } from "../../../workspace/project.ts";
import type { Modules } from "../../modules/modules.ts";
import type { Reaching } from "./flow.ts";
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
  readonly flows = new Map<string, Reaching>();
  private readonly byName: Map<string, Entity[]>;
  private readonly byScopeAndName: Map<string, Entity[]>;
  private readonly renamings: Map<string | undefined, Entity[]>;
  private readonly mentions = new Map<string, ExprId[]>();
  private readonly typeArguments = new Map<ExprId, number>();
  private readonly calls = new Map<ExprId, ExprId>();

  constructor(
    readonly program: Program,
    private readonly loaded: Loaded,
    readonly path: string,
    readonly usage: Usage,
  ) {
    this.rules = rulesOf(this.language);
    this.entities = usage.declarations.map((declaration) => Object.assign({ file: this }, declaration));
    const givenOnce = this.entities.filter(
      ({ kind, values, isImplied }) => (kind === "import" || kind === "variable") && values?.length === 1 && !isImplied,
    );
    this.renamings = Map.groupBy(givenOnce, ({ values }) => this.nameOf(this.expr(values?.[0])));
    this.byName = Map.groupBy(this.entities, ({ name }) => name);
    this.byScopeAndName = Map.groupBy(this.entities, ({ scope, name }) => `${scope} ${name}`);
    for (const [id, expr] of usage.exprs.entries()) {
      const given = expr[0] === "instance" ? expr[2] : expr[0] === "new" ? expr[3] : undefined;
      if (given?.length && this.rules.countsTypeArguments) this.typeArguments.set(expr[1] as ExprId, given.length);
      if (isInvocation(expr)) this.calls.set(expr[1], id);
      else if (isMention(expr) && expr[2] !== UNWRITTEN) this.mentions.getOrInsert(expr[1], []).push(id);
    }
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
    return this.usage.exprs[id ?? NONE];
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
    return this.byName.get(name) ?? [];
  }

  declaredIn(scope: ScopeId | undefined, name: string): readonly Entity[] {
    return this.byScopeAndName.get(`${scope} ${name}`) ?? [];
  }

  /** The variables of a name, and the records of what is put into them. */
  variablesFor(name: string): Entity[] {
    return [...this.named(name), ...this.named(name + INDEX_MEMBER)].filter(({ kind }) => kind === "variable");
  }

  mentionsOf(name: string): readonly ExprId[] {
    return this.mentions.get(name) ?? [];
  }

  /** Imports, exports and variables that are given just one thing of this name, and so may be another name for it. */
  renamingsOf(name: string): readonly Entity[] {
    return this.renamings.get(name) ?? [];
  }

  private nameOf(expr: Expr | undefined): string | undefined {
    if (expr?.[0] === "declared") return this.entity(expr[1])?.name;
    // What `require` gives may be the default export itself.
    if (expr?.[0] === "module") return "default";
    return isMention(expr) ? expr[1] : undefined;
  }

  /** How many type arguments follow the name of a type. */
  typeArgumentsOf(id: ExprId): number {
    return this.typeArguments.get(id) ?? 0;
  }

  /** Everything that is called. */
  get callees(): Iterable<ExprId> {
    return this.calls.keys();
  }

  /** The call whose callee this is. */
  callOf(callee: ExprId): ExprId | undefined {
    return this.calls.get(callee);
  }
}

export function isMember({ file, scope }: Entity): boolean {
  return file.scope(scope)?.kind === "members";
}
