import { join, resolve } from "node:path";
import { isMissing, LensError, reasonOf } from "../base/errors.ts";
import { readHead, readRegularFile, tryLstat } from "../base/files.ts";
import { isWithin, joinRelative, pathAndAncestors, relativeTo, resolveLinks } from "../base/paths.ts";
import { decodeText, isBinary, normalizeLineEnds, quoted, SNIFF_BYTES } from "../base/text.ts";
import type { Config } from "./config.ts";
import { maskTokens } from "./masking.ts";
import type { Project } from "./project.ts";
import { isVcsInternal, secretFileTest } from "./secret-names.ts";
import { asOnDisk, spelledPath } from "./spelling.ts";

/** A path that passed the gate, with links resolved. Nothing need exist there. */
export interface Admitted {
  absolute: string;
  /** From the project, with `/`; empty for the project itself. */
  relative: string;
}

/** Decides every read and write inside a project. */
export class Gate {
  /** Whether the file at this project-relative path has a secret name. */
  readonly isSecret: (path: string) => boolean;

  constructor(private readonly config: Config) {
    this.isSecret = secretFileTest(config.settings.deny, config.settings.reveal);
  }

  isExcluded(project: Project, path: string): boolean {
    return project.root.excludes(joinRelative(project.pathInRoot, path));
  }

  /** Whether a file of this name may be shown at all. For paths that are not on disk, such as those in history. */
  allows(project: Project, path: string): boolean {
    return (
      !isVcsInternal(path) &&
      !this.isSecret(path) &&
      !this.isExcluded(project, path) &&
      !this.refusesHardLink(project, path)
    );
  }

  /** Locked down, a file with a second name is refused, since that name may be anywhere on the disk. */
  refusesHardLink(project: Project, path: string): boolean {
    if (this.config.access === "all") return false;
    const stats = tryLstat(join(project.path, path));
    return stats?.isFile() === true && stats.nlink > 1;
  }

  /** Checks a caller's path to a file or folder, both as spelled and where its links lead. */
  admit(project: Project, given: string, intent: "read" | "write" = "read"): Admitted {
    const spelled = asOnDisk(project.path, spelledPath(project.path, given));
    const absolute = resolveLinks(resolve(project.path, spelled));
    if (!isWithin(project.path, absolute)) {
      throw new LensError(
        `The path ${quoted(given)} escapes the project root (symlink); links out of a project are not followed.`,
      );
    }
    const relative = relativeTo(project.path, absolute);
    const paths = [spelled, relative];
    const refusal = `Refusing to ${intent} a secret-pattern file: ${quoted(given)}.`;
    if (paths.some(isVcsInternal)) throw new LensError(`${refusal} Nothing inside .git or .svn is opened.`);
    if (paths.some(this.isSecret) && !tryLstat(absolute)?.isDirectory()) {
      throw new LensError(`${refusal} If it holds no secret, add its name to "reveal" in the config.`);
    }
    if (paths.some((path) => this.isExcluded(project, path))) {
      throw new LensError(`The path ${quoted(given)} is excluded by the configuration; see "exclude".`);
    }
    if (this.config.access !== "all") this.refuseLinks(project, spelled, given);
    return { absolute, relative };
  }

  private refuseLinks(project: Project, spelled: string, given: string): void {
    const isLinked = pathAndAncestors(spelled).some((step) => tryLstat(join(project.path, step))?.isSymbolicLink());
    const kind = isLinked ? "a symlink" : this.refusesHardLink(project, spelled) ? "a hard link" : undefined;
    if (kind) throw new LensError(`Refusing ${quoted(given)}: it is ${kind}, and this server is locked down.`);
  }

  /** `admit`, for a path that need not be there or allowed. */
  find(project: Project, given: string): Admitted | undefined {
    try {
      const admitted = this.admit(project, given);
      return tryLstat(admitted.absolute) && admitted;
    } catch (error) {
      if (error instanceof LensError) return undefined;
      throw error;
    }
  }

  holdsFile(project: Project, given: string): boolean {
    const found = this.find(project, given);
    return found !== undefined && tryLstat(found.absolute)?.isFile() === true;
  }

  /** A text file as every tool shows it: decoded, with LF line ends and tokens masked. */
  readText(project: Project, given: string, maxBytes: number = this.config.limits.read_bytes): string {
    const { absolute } = this.admit(project, given);
    try {
      if (isBinary(readHead(absolute, SNIFF_BYTES))) throw new LensError("it is a binary file");
      return shownText(readRegularFile(absolute, maxBytes));
    } catch (error) {
      if (isMissing(error)) {
        throw new LensError(
          `File not found: ${quoted(given)} does not exist in ${project.label}; \`list_files\` shows what does.`,
        );
      }
      throw new LensError(
        `Cannot read ${quoted(given)}: ${reasonOf(error)}; \`list_files\` and \`search\` show what can be read.`,
      );
    }
  }
}

/** A text file's bytes as every tool shows them. */
export function shownText(bytes: Uint8Array): string {
  return maskTokens(normalizeLineEnds(decodeText(bytes)));
}
