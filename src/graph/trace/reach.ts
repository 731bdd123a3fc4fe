// Where a symbol can be mentioned: in which projects, in which files, under which names.
import type { Job } from "../../base/job.ts";
import { areAkin, rulesOf } from "../../languages/shared/resolve/all.ts";
import { type ExprId, isMention, UNWRITTEN } from "../../languages/shared/usage-form.ts";
import type { Project } from "../../workspace/project.ts";
import type { ModuleFile } from "../modules/layout.ts";
import { keepsImports, type Modules, ModulesCache } from "../modules/modules.ts";
import { projectGraph } from "../packages/project-graph.ts";
import type { Tracing } from "./link.ts";
import { verdictOn } from "./resolve/referents.ts";
import type { Entity, SourceFile } from "./resolve/source-file.ts";

/** A name that the symbol goes by in a file. */
export interface Match {
  file: SourceFile;
  name: string;
}

/** A project and all that depend on it, however indirectly. */
export async function projectsSeeing({ job, workspace }: Tracing, home: Project): Promise<Project[]> {
  const graph = await projectGraph(job, workspace, home);
  const projects = new Map([[home.path, home]]);
  for (const project of projects.values()) {
    for (const dependent of graph.dependentsOf(project)) projects.getOrInsert(dependent.path, dependent);
  }
  return [...projects.values()];
}

/** The files of some projects that hold a word and are in a language akin to that of `like`. */
export async function filesMentioning(
  tracing: Tracing,
  projects: Project[],
  word: string,
  like: SourceFile,
): Promise<SourceFile[]> {
  const { job, program } = tracing;
  const located = await program.settle(job, projects, (project) => {
    const { index } = program.modulesOf(project);
    const paths = program.pathsMentioning(project, word.replace(/^#|!$/, ""));
    return paths
      .filter((path) => areAkin(index.fileAt(path)?.language, like.language))
      .map((path) => ({ project, path }));
  });
  for (const file of located) {
    const reason = program.modulesOf(file.project).index.fileAt(file.path)?.skipped;
    if (reason) job.omitFile(file, `was skipped (${reason})`);
  }
  return program.settle(job, located, ({ project, path }) => program.filesAt(project, [path]));
}

const knownImporters = new ModulesCache<Map<string, string[]>>(keepsImports);

/** A project's files that may import a default export, by each file that they import. */
function importersIn(job: Job, modules: Modules): Promise<Map<string, string[]>> {
  return knownImporters.of(modules, async () => {
    const importers = new Map<string, string[]>();
    for (const [path, content] of modules.index.entries()) {
      for (const { source } of rulesOf(content.summary.language).hasDefaultExports ? content.imports : []) {
        for (const imported of modules.resolve(path, source))
          importers.getOrInsert(`${imported.project.path}/${imported.path}`, []).push(path);
      }
      await job.yieldIfDue();
    }
    return importers;
  });
}

/** A default export has whatever name its importers give it. */
async function importersOf({ job, program }: Tracing, projects: Project[], file: SourceFile): Promise<SourceFile[]> {
  const located: ModuleFile[][] = [];
  for (const modules of await program.settle(job, projects, (project) => [program.modulesOf(project)])) {
    const paths = (await importersIn(job, modules)).get(`${file.project.path}/${file.path}`);
    located.push(modules.layout.located([...new Set(paths)]));
  }
  return program.settle(job, located.flat(), ({ project, path }) => program.filesAt(project, [path]));
}

/** The other names that a file gives to the symbol: `import { a as b }`, `export default a`, `const b = a`. */
function aliasesIn({ file, name }: Match, entities: ReadonlySet<Entity>): Entity[] {
  const isSymbol = (value: ExprId): boolean => {
    const expr = file.expr(value);
    if (expr?.[0] === "declared") return entities.has(file.entity(expr[1]) as Entity);
    if (!isMention(expr)) return true;
    return (
      expr[2] === UNWRITTEN ||
      expr[3] === "type" ||
      verdictOn(file, value).referents.some(({ entity }) => entities.has(entity))
    );
  };
  return file.renamingsOf(name).filter((alias) => alias.name !== name && isSymbol(alias.values?.[0] as ExprId));
}

/** Every file that may mention some declarations, with each name that they go by there. */
export async function matchesOf(tracing: Tracing, projects: Project[], entities: Entity[]): Promise<Match[]> {
  const { job, program } = tracing;
  const known = new Set(entities);
  const matches: Match[] = [];
  const seen = new Map<SourceFile, Set<string>>();
  const searched = new Set<string | SourceFile>();
  for (const entity of known) {
    const { name, file } = entity;
    const isDefault = name === "default" && file.rules.hasDefaultExports;
    const isShared = isVisibleOutside(entity) && !searched.has(isDefault ? file : name);
    if (isShared) searched.add(isDefault ? file : name);
    const others = !isShared
      ? []
      : await (isDefault ? importersOf(tracing, projects, file) : filesMentioning(tracing, projects, name, file));
    const fresh = [file, ...others]
      .filter((where) => entity.kind !== "function" || !seen.get(where)?.has(name))
      .map((where) => ({ file: where, name }));
    for (const match of fresh) seen.getOrInsertComputed(match.file, () => new Set()).add(name);
    for (const match of fresh) matches.push(match);

    for (const alias of await program.settle(job, fresh, (match) => aliasesIn(match, known))) known.add(alias);
  }
  return matches;
}

function isVisibleOutside({ file, scope, kind }: Entity): boolean {
  const { usage, rules } = file;
  if (scope === usage.exports) return kind !== "import" || rules.reexports === true;
  const holder = file.scope(scope);
  if (holder?.kind === "members") return true;
  return holder?.kind === "module" && (kind !== "import" || rules.isolatesModules === true);
}
