import { readdirSync } from "node:fs";
import { isMissing, LensError, reasonOf } from "../base/errors.ts";
import { tryLstat } from "../base/files.ts";
import type { Job } from "../base/job.ts";
import { fileNameOf, joinRelative } from "../base/paths.ts";
import { type FileStats, isUnchanged, stampOf } from "../base/stamp.ts";
import { compareCodePoints } from "../base/text.ts";
import { ignoresCase, repositoryExcludes, rulesNotApplied, trackedPaths } from "../git/excludes.ts";
import { Repositories, type Repository } from "../git/repositories.ts";
import type { ChangeSource } from "../workspace/changes/change-source.ts";
import type { IgnoreRules } from "../workspace/ignore-rules.ts";
import type { Project } from "../workspace/project.ts";
import { isVcsInternal } from "../workspace/secret-names.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Reading, type RuleChain, RuleFile, type ScopedRules, verdictOf } from "./file-rules.ts";
import { type Checked, Freshness } from "./freshness.ts";

/** In order of precedence. The last is git's; the others are the user's. */
const RULE_FILES = [".rgignore", ".ignore", ".gitignore"];
const NONE: readonly never[] = [];
const NO_RULES: RuleChain = { user: [[], [], []], git: [] };
/** Whoever is further behind than this compares all its files again. */
const CHANGES_KEPT = 1024;

/** A name in a folder. The same object stands for it for as long as it is there. */
export interface FileEntry extends Checked {
  /** From the project. */
  readonly path: string;
  /** `misnamed`: its name is not UTF-8, so no path in a call or a reply can stand for it. */
  readonly kind: "file" | "secret" | "special" | "misnamed" | "folder";
  readonly dotted: boolean;
  /** `git`: ignored unless tracked. `user`: ignored in any case. */
  ignoredBy?: "git" | "user";
  folder?: Folder;
  /** Whether it could define a name. Kept, because a look-up asks it of every file in a workspace that has no index. */
  parsable?: boolean;
}

export interface Folder extends Checked {
  readonly path: string;
  entries: readonly FileEntry[];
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
    omit: Reading["omit"],
  ) {
    const workTree = prefix ? `${project.path}/${prefix.slice(0, -1)}` : project.path;
    const open = (): Repository => workspace.use(Repositories).open(job, workTree);
    const repository = prefix || project.vcs === "git" ? unlessUnreadable(open) : undefined;
    const onUnread = (reason: string): void => omit(rulesNotApplied(workTree, reason));
    this.repository = repository;
    this.excludes = (repository && unlessUnreadable(() => repositoryExcludes(job, repository, onUnread))) ?? NONE;
    this.ignoreCase = (repository && unlessUnreadable(() => ignoresCase(repository))) ?? false;
  }

  /** Git's ignore rules never apply to what is tracked. */
  tracks(entry: FileEntry): boolean {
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

export function newEntry(path: string, kind: FileEntry["kind"], dotted = fileNameOf(path).startsWith(".")): FileEntry {
  const folder = kind === "folder" ? newFolder(path) : undefined;
  return {
    path,
    kind,
    dotted,
    folder,
    ignoredBy: undefined,
    stamp: undefined,
    checkedAt: 0,
    isLinked: false,
    parsable: undefined,
  };
}

function newFolder(path: string): Folder {
  return {
    path,
    stamp: undefined,
    checkedAt: 0,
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
  /** How many changed stamps have been found. */
  version = 0;
  private readonly changes: FileEntry[] = [];
  readonly freshness: Freshness;
  private readonly rootVersion: number;
  private readonly indexIgnoreFiles: RuleFile[];
  private base: { rules: IgnoreRules | undefined; chain: RuleChain } = { rules: undefined, chain: NO_RULES };

  constructor(
    private readonly workspace: Workspace,
    readonly project: Project,
    source: ChangeSource,
  ) {
    this.freshness = new Freshness(source, project.path, this.top);
    this.rootVersion = project.root.version;
    this.indexIgnoreFiles = [".indexignore", ".ai/.indexignore"].map((path) => this.ruleFile(path));
  }

  /** Whether the tree was read for this project under the excludes that it has now. */
  isOf({ label, root }: Project): boolean {
    return label === this.project.label && root === this.project.root && root.version === this.rootVersion;
  }

  restamp(job: Job, file: FileEntry, stats: FileStats | undefined): void {
    // A later call may have checked it meanwhile.
    if (file.checkedAt >= job.began) return;
    const isFirst = file.checkedAt === 0;
    file.checkedAt = job.began;
    file.isLinked = (stats?.nlink ?? 1) > 1;
    if (isUnchanged(file.stamp, stats)) return;
    file.stamp = stats && stampOf(stats);
    if (isFirst) return;
    this.version++;
    if (this.changes.push(file) === 2 * CHANGES_KEPT) this.changes.splice(0, CHANGES_KEPT);
  }

  changesSince(version: number): FileEntry[] | undefined {
    const first = this.changes.length - (this.version - version);
    return first < 0 ? undefined : this.changes.slice(first);
  }

  /** The rules that the top folder inherits. Call it after `refresh(top)`. */
  baseChain(reading: Reading): RuleChain {
    const has = (path: string): boolean => this.top.entries.some((entry) => entry.path === path);
    const file = has(".indexignore") ? this.indexIgnoreFiles[0] : has(".ai") ? this.indexIgnoreFiles[1] : undefined;
    const rules = file?.refresh(reading, false);
    if (rules !== this.base.rules) {
      this.base = { rules, chain: { ...NO_RULES, user: [rules ? [{ rules, prefix: "" }] : [], [], []] } };
    }
    return this.base.chain;
  }

  /** Rereads a folder's entries if it changed. */
  refresh({ job, omit }: Reading, folder: Folder): void {
    if (folder.stamp && this.freshness.isChecked(job, folder)) return;
    folder.checkedAt = job.began;
    const absolute = `${this.project.path}/${folder.path}`.replace(/\/$/, "");
    job.disk.enter(absolute);
    const stats = job.disk.tryLstat(absolute);
    if (stats && isUnchanged(folder.stamp, stats)) return;
    folder.stamp = stats && stampOf(stats);
    folder.chain = undefined;
    try {
      this.readEntries(folder, absolute);
    } catch (error) {
      folder.entries = [];
      folder.stamp = undefined;
      if (!isMissing(error))
        omit(`${this.project.label}: the folder ${folder.path || "."} could not be read (${reasonOf(error)}).`);
    }
  }

  /** Brings `ignoredBy` up to date on a folder's entries, and returns the rules that its subfolders inherit. */
  judge(reading: Reading, folder: Folder, inherited: RuleChain, scope: GitScope, inIgnoredFolder: boolean): RuleChain {
    const own = folder.ruleFiles.map((file) => file?.refresh(reading, scope.ignoreCase));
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
    const known = new Map(folder.entries.map((entry) => [entry.path, entry]));
    const found = readdirSync(absolute, { withFileTypes: true });
    const entries: [order: string, entry: FileEntry][] = [];
    for (const dirent of found) {
      const path = joinRelative(folder.path, dirent.name);
      const dotted = dirent.name.startsWith(".");
      if (dirent.isSymbolicLink() || (dotted && isVcsInternal(dirent.name))) continue;
      if (root.hasExcludes && root.excludesEntry(joinRelative(pathInRoot, path))) continue;
      const isMisnamed = dirent.name.includes("\ufffd") && !tryLstat(`${absolute}/${dirent.name}`);
      const isFolder = dirent.isDirectory() && !isMisnamed;
      const plainKind = isMisnamed ? "misnamed" : dirent.isFile() ? "file" : "special";
      const kind = isFolder ? "folder" : this.workspace.gate.isSecret(path) ? "secret" : plainKind;
      const before = known.get(path);
      entries.push([
        isFolder ? `${dirent.name}/` : dirent.name,
        before?.kind === kind ? before : newEntry(path, kind, dotted),
      ]);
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
