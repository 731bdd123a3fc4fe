import type { ByteString } from "../../base/byte-string.ts";
import { LensError } from "../../base/errors.ts";
import type { Job } from "../../base/job.ts";
import { diskPath, displayPath } from "../paths.ts";
import type { Repository } from "../repository.ts";
import { Config } from "../storage/config.ts";
import { parseConfig } from "../storage/config-file.ts";
import { loadWorkTreeFile } from "./rule-files.ts";

/** The repository checked out at `path`; undefined when the folder has no `.git`, or one that git would pass over. */
export function repositoryAt(repo: Repository, path: ByteString): Repository | undefined {
  const { disk } = repo.files;
  const dotGit = disk.tryLstat(diskPath(repo.workTree, `${path}/.git`) as string);
  const has = (name: string): boolean => !!disk.tryLstat(diskPath(repo.workTree, `${path}/.git/${name}`) as string);
  if (!dotGit || (dotGit.isDirectory() && !["HEAD", "objects", "refs"].every(has))) return undefined;
  const workTree = diskPath(repo.workTree, path);
  if (typeof workTree !== "string")
    throw new LensError("A nested repository's path is not UTF-8; use git itself here.");
  return repo.openOther(workTree);
}

/** Which changes of a submodule its parent overlooks: `none`, `untracked`, `dirty` or `all`. */
export function submoduleIgnoreLevel(job: Job, repo: Repository, path: ByteString): string {
  const parse = (bytes: Buffer): Config => new Config(parseConfig(bytes.toString()));
  const modules = loadWorkTreeFile(repo, ".gitmodules", {
    name: "gitmodules",
    maxBytes: job.limits.metadata_bytes,
    parse,
  });
  const declared = modules?.settings.findLast(
    ({ key, value }) => /^submodule\..+\.path$/.test(key) && value === displayPath(path),
  );
  const key = declared?.key.replace(/path$/, "ignore");
  return (
    (key && (repo.config.text(key) ?? modules?.text(key))) || (repo.config.text("diff.ignoresubmodules") ?? "none")
  );
}
