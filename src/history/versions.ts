// Old versions of files, parsed. Whoever asks for one has had its path judged by the gate.
import type { ByteString } from "../base/byte-string.ts";
import type { Job } from "../base/job.ts";
import { Lru } from "../base/lru.ts";
import { isBinary } from "../base/text.ts";
import { Contents } from "../git/diff/contents.ts";
import { FilterError, MissingObjectError, TooLargeError, throwIfOverdue } from "../git/errors.ts";
import type { Version } from "../git/history/tree.ts";
import { displayPath } from "../git/paths.ts";
import type { History } from "../git/project-history.ts";
import { isRegular } from "../git/storage/modes.ts";
import type { Content } from "../index/content.ts";
import { type ParsedFile, parseText } from "../symbols/in-file.ts";
import { shownText } from "../workspace/gate.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";

class ParsedVersions {
  readonly byText: Lru<string, Content>;

  constructor({ config }: Workspace) {
    this.byText = new Lru(config.limits.git_cache_bytes / 4);
  }
}

export class Versions {
  private readonly contents: Contents;

  constructor(
    readonly job: Job,
    readonly workspace: Workspace,
    readonly project: Project,
    readonly history: History,
  ) {
    this.contents = new Contents(job, history.repo);
  }

  /** Undefined for what is no text file, and for one that cannot be read, which the job is told. */
  textOf(path: ByteString, version: Version | undefined): string | undefined {
    if (!version || !isRegular(version.mode)) return undefined;
    throwIfOverdue(this.job);
    try {
      const bytes = this.contents.read(path, version);
      return isBinary(bytes) ? undefined : shownText(bytes);
    } catch (error) {
      if (![TooLargeError, MissingObjectError, FilterError].some((kind) => error instanceof kind)) throw error;
      this.job.omitFile({ project: this.project, path: displayPath(path) }, "has a version that could not be read");
      return undefined;
    }
  }

  async parse(bytes: ByteString, version: Version | undefined): Promise<ParsedFile | undefined> {
    const [path, text] = [displayPath(bytes), this.textOf(bytes, version)];
    if (text === undefined) return undefined;
    const { byText } = this.workspace.use(ParsedVersions);
    const key = `${Bun.hash(text)} ${path}`;
    const content = byText.get(key) ?? (await parseText(this.job, this.workspace, this.project, path, text)).content;
    if (!content.summary.skipped) byText.set(key, content, content.packed.length);
    return { path, text, content };
  }
}
