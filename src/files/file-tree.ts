import { readdirSync } from "node:fs";
import { isMissing, LensError, reasonOf } from "../base/errors.ts";
import { tryLstat } from "../base/files.ts";
import type { Job } from "../base/job.ts";
import { joinRelative } from "../base/paths.ts";
import { isUnchanged, type Stamp, stampOf } from "../base/stamp.ts";
import { compareCodePoints } from "../base/text.ts";
import { ignoresCase, repositoryExcludes, trackedPaths } from "../git/excludes.ts";
import { Repositories, type Repository } from "../git/repositories.ts";
import type { IgnoreRules } from "../workspace/ignore-rules.ts";
import type { Project } from "../workspace/project.ts";
import { isVcsInternal } from "../workspace/secret-names.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type RuleChain, RuleFile, type ScopedRules, verdictOf } from "./file-rules.ts";

/** In order of precedence. The last is git's; the others are the user's. */
const RULE_FILES = [".rgignore", ".ignore", ".gitignore"];
const NONE: readonly never[] = [];
const NO_RULES: RuleChain = { user: [[], [], []], git: [] };

/** A name in a folder. The same object stands for it until the folder changes. */
export interface Entry {
  /** From the project. */
  readonly path: string;
  /** `misnamed`: its name is not UTF-8, so no path in a call or a reply can stand for it. */
  readonly kind: "file" | "secret" | "special" | "misnamed" | "folder";
  readonly dotted: boolean;
  /** `git`: ignored unless tracked. `user`: ignored in any case. */
  ignoredBy?: "git" | "user";
  folder?: Folder;
  /** Set by the search, which sniffs large files before it has them read. */
  large?: boolean;
  /** Set by the lookup of a name, which asks this of every file in a workspace that has no index. */
  parsable?: boolean;
}

export interface Folder {
  readonly path: string;
  stamp?: Stamp;
  entries: readonly Entry[];
  hasRepository: boolean;
  ruleFiles: readonly (RuleFile | undefined)[];
  /** The rules for its entries, and what they were made from; the entries are judged again when any of that changes. */
  chain?: RuleChain;
  chainInputs: readonly unknown[];
}

/** The repository whose rules apply: the project's own, or a submodule's. */
export class GitScope {
  readonly excludes: readonly IgnoreRules[];
  readonly ignoreCase: boolean;
  private readonly repository: Repository | undefined;
  private index: ReturnType<typeof trackedPaths> | undefined | "unread" = "unread";

  constructor(
    private readonly job: Job,
    workspace: Workspace,
    project: Project,
    /** Empty, or ending in `/`. */
    readonly prefix: string,
  ) {
    const workTree = prefix ? `${project.path}/${prefix.slice(0, -1)}` : project.path;
    const open = (): Repository => workspace.use(Repositories).open(job, workTree);
    const repository = prefix || project.vcs === "git" ? unlessUnreadable(open) : undefined;
    this.repository = repository;
    this.excludes = (repository && unlessUnreadable(() => repositoryExcludes(job, repository))) ?? NONE;
    this.ignoreCase = (repository && unlessUnreadable(() => ignoresCase(repository))) ?? false;
  }

  /** Git's ignore rules never apply to what is tracked. */
  tracks(entry: Entry): boolean {
    const path = entry.path.slice(this.prefix.length);
    return entry.folder
      ? this.tracked?.hasBelow(path) === true || this.isSubmodule(entry.path)
      : !!this.tracked?.has(path);
  }

  isSubmodule(path: string): boolean {
    return this.tracked?.isSubmodule(path.slice(this.prefix.length)) ?? false;
  }

  private get tracked(): ReturnType<typeof trackedPaths> | undefined {
    const { job, repository } = this;
    if (this.index === "unread") this.index = repository && unlessUnreadable(() => trackedPaths(job, repository));
    return this.index;
  }
}

/** A repository that cannot be read is still a folder of files, to which its `.gitignore` files apply. */
function unlessUnreadable<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof LensError) return undefined;
    throw error;
  }
}

// A large workspace has hundreds of thousands of these objects. Made with all their fields, each is one allocation.

function newEntry(path: string, kind: Entry["kind"], dotted: boolean, folder?: Folder): Entry {
  return { path, kind, dotted, folder, ignoredBy: undefined, large: undefined, parsable: undefined };
}

function newFolder(path: string): Folder {
  return {
    path,
    stamp: undefined,
    entries: NONE,
    hasRepository: false,
    ruleFiles: NONE,
    chain: undefined,
    chainInputs: NONE,
  };
}

/** What is remembered of one project's folders. Each is checked against the disk when a listing passes through it. */
export class FileTree {
  readonly top = newFolder("");
  private readonly indexIgnoreFiles: RuleFile[];
  private base: { rules: IgnoreRules | undefined; chain: RuleChain } = { rules: undefined, chain: NO_RULES };

  constructor(
    private readonly workspace: Workspace,
    readonly project: Project,
  ) {
    this.indexIgnoreFiles = [".indexignore", ".ai/.indexignore"].map((path) => this.ruleFile(path));
  }

  /** The rules that the top folder inherits. Call it after `refresh(top)`. */
  baseChain(job: Job): RuleChain {
    const has = (path: string): boolean => this.top.entries.some((entry) => entry.path === path);
    const file = has(".indexignore") ? this.indexIgnoreFiles[0] : has(".ai") ? this.indexIgnoreFiles[1] : undefined;
    const rules = file?.refresh(job, false);
    if (rules !== this.base.rules) {
      this.base = { rules, chain: { ...NO_RULES, user: [rules ? [{ rules, prefix: "" }] : [], [], []] } };
    }
    return this.base.chain;
  }

  /** Rereads a folder's entries if it changed. */
  refresh(job: Job, folder: Folder): void {
    const absolute = `${this.project.path}/${folder.path}`.replace(/\/$/, "");
    const stats = tryLstat(absolute);
    if (stats && isUnchanged(folder.stamp, stats)) return;
    folder.stamp = stats && stampOf(stats);
    folder.chain = undefined;
    try {
      this.readEntries(folder, absolute);
    } catch (error) {
      folder.entries = [];
      folder.stamp = undefined;
      if (!isMissing(error))
        job.omit(`${this.project.label}: the folder ${folder.path || "."} could not be read (${reasonOf(error)}).`);
    }
  }

  /** Brings `ignoredBy` up to date on a folder's entries, and returns the rules that its subfolders inherit. */
  judge(job: Job, folder: Folder, inherited: RuleChain, scope: GitScope, inIgnoredFolder: boolean): RuleChain {
    const own = folder.ruleFiles.map((file) => file?.refresh(job, scope.ignoreCase));
    const inputs = [inherited, scope.excludes, scope.prefix, inIgnoredFolder, ...own];
    const sameInputs =
      inputs.length === folder.chainInputs.length && inputs.every((input, i) => input === folder.chainInputs[i]);
    if (folder.chain && sameInputs) return folder.chain;
    const chain = extendChain(inherited, own, folder.path ? `${folder.path}/` : "", scope);
    const userRules = chain.user.flat();
    for (const entry of folder.entries) {
      const isFolder = entry.kind === "folder";
      const byUser = verdictOf(userRules, entry.path, isFolder);
      const byGit = byUser === undefined && (inIgnoredFolder || verdictOf(chain.git, entry.path, isFolder));
      entry.ignoredBy = byUser ? "user" : byGit ? "git" : undefined;
    }
    folder.chain = chain;
    folder.chainInputs = inputs;
    return chain;
  }

  private readEntries(folder: Folder, absolute: string): void {
    const { root, pathInRoot } = this.project;
    const known = new Map(folder.entries.map((entry) => [entry.path, entry.folder]));
    const found = readdirSync(absolute, { withFileTypes: true });
    const entries: [order: string, entry: Entry][] = [];
    for (const dirent of found) {
      const path = joinRelative(folder.path, dirent.name);
      const dotted = dirent.name.startsWith(".");
      if (dirent.isSymbolicLink() || (dotted && isVcsInternal(dirent.name))) continue;
      if (root.hasExcludes && root.excludesEntry(joinRelative(pathInRoot, path))) continue;
      const isMisnamed = dirent.name.includes("\ufffd") && !tryLstat(`${absolute}/${dirent.name}`);
      if (isMisnamed && !this.workspace.gate.isSecret(path)) {
        entries.push([dirent.name, newEntry(path, "misnamed", dotted)]);
      } else if (dirent.isDirectory() && !isMisnamed) {
        entries.push([`${dirent.name}/`, newEntry(path, "folder", dotted, known.get(path) ?? newFolder(path))]);
      } else {
        const kind = this.workspace.gate.isSecret(path) ? "secret" : dirent.isFile() ? "file" : "special";
        entries.push([dirent.name, newEntry(path, kind, dotted)]);
      }
    }
    // With `/` after each folder's name, a depth-first walk meets whole paths in code-point order.
    folder.entries = entries.sort(([a], [b]) => compareCodePoints(a, b)).map(([, entry]) => entry);
    const has = (name: string): boolean => found.some((dirent) => dirent.name === name);
    folder.hasRepository = has(".git") || has(".svn");
    const ruleFiles = RULE_FILES.map((name, index) =>
      has(name) ? (folder.ruleFiles[index] ?? this.ruleFile(joinRelative(folder.path, name))) : undefined,
    );
    folder.ruleFiles = ruleFiles.some(Boolean) ? ruleFiles : NONE;
  }

  private ruleFile(path: string): RuleFile {
    return new RuleFile(`${this.project.path}/${path}`, `${this.project.label}: ${path}`);
  }
}

function extendChain(
  inherited: RuleChain,
  own: (IgnoreRules | undefined)[],
  prefix: string,
  scope: GitScope,
): RuleChain {
  const startsRepository = prefix === scope.prefix;
  if (!startsRepository && !own.some(Boolean)) return inherited;
  const before = (rules: IgnoreRules | undefined, rest: readonly ScopedRules[] = []): readonly ScopedRules[] =>
    rules ? [{ rules, prefix }, ...rest] : rest;
  const [rgignore, ignore, gitignore] = own;
  return {
    user: [inherited.user[0] ?? [], before(rgignore, inherited.user[1]), before(ignore, inherited.user[2])],
    git: before(gitignore, startsRepository ? scope.excludes.map((rules) => ({ rules, prefix })) : inherited.git),
  };
}
