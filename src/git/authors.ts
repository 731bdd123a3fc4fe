// Where a repository's mailmap comes from. Its names end up in replies, so each source passes the gate.
import { basename } from "node:path";
import { type ByteString, toByteString } from "../base/byte-string.ts";
import { LensError } from "../base/errors.ts";
import type { Job } from "../base/job.ts";
import { isWithin, relativeTo, resolveLinks } from "../base/paths.ts";
import { decodeText } from "../base/text.ts";
import { readCommit } from "./history/commit.ts";
import { Mailmap } from "./history/mailmap.ts";
import { PathLookup } from "./history/path-lookup.ts";
import { resolveCommit } from "./history/revisions.ts";
import type { History } from "./project-history.ts";
import type { FileFormat } from "./storage/files.ts";
import { isRegular } from "./storage/modes.ts";
import { configuredPath, loadConfiguredFile, loadWorkTreeFile } from "./worktree/rule-files.ts";

type Source = (history: History, format: FileFormat<string>) => string | undefined;

function throwUnlessShown({ shows }: History, path: ByteString): void {
  if (!shows(path)) throw new LensError("It is a secret or excluded file.");
}

const fromWorkTree: Source = (history, format) => {
  const text = loadWorkTreeFile(history.repo, ".mailmap", format);
  if (text) throwUnlessShown(history, ".mailmap");
  return text;
};

const fromBlob: Source = (history, { maxBytes }) => {
  const { repo } = history;
  const isBare = repo.gitDir === repo.commonDir && repo.config.flag("core.bare");
  const setting = repo.config.text("mailmap.blob") ?? (isBare ? "HEAD:.mailmap" : "");
  if (setting === "") return undefined;
  const [, revision, path] = /^([^:]+):(.+)$/s.exec(setting) ?? [];
  // A bare hash has no name for the gate to judge.
  if (!revision || !path) throw new LensError('Write mailmap.blob as "revision:path".');
  throwUnlessShown(history, toByteString(path));
  const version = new PathLookup(repo, toByteString(path)).in(readCommit(repo, resolveCommit(repo, revision)).tree);
  if (!version || !isRegular(version.mode)) return undefined;
  return decodeText(repo.objects.read(version.oid, "blob", maxBytes).content);
};

const fromConfiguredFile: Source = (history, format) => {
  const { repo } = history;
  const text = loadConfiguredFile(repo, "mailmap.file", undefined, format);
  if (!text) return undefined;
  const path = resolveLinks(configuredPath(repo, repo.config.text("mailmap.file") ?? "") ?? "");
  const isInProject = isWithin(repo.workTree, path) && !isWithin(repo.commonDir, path);
  throwUnlessShown(history, toByteString(isInProject ? relativeTo(repo.workTree, path) : basename(path)));
  return text;
};

/** `.mailmap`, then `mailmap.blob`, then `mailmap.file`. One that cannot be read is left out and noted in the job. */
export function mailmapOf(job: Job, history: History): Mailmap {
  const parse = (bytes: Buffer): string => decodeText(bytes);
  const format = { name: "mailmap", maxBytes: job.limits.metadata_bytes, expansion: 2, parse };
  const texts = [fromWorkTree, fromBlob, fromConfiguredFile].map((source) => {
    try {
      return source(history, format) ?? "";
    } catch (error) {
      if (!(error instanceof LensError)) throw error;
      job.omit(`A mailmap was not applied to the authors. ${error.message}`);
      return "";
    }
  });
  return new Mailmap(texts.join("\n"));
}

/** `log.mailmap` turns it off for `log` and `show`, but not for `blame`. */
export function logMailmapOf(job: Job, history: History): Mailmap | undefined {
  return history.repo.config.flag("log.mailmap") === false ? undefined : mailmapOf(job, history);
}
