import { join } from "node:path";
import packed from "../../../assets/packed/rg.gz" with { type: "file" };
import digest from "../../../assets/packed/rg.sha256" with { type: "text" };
import { unpackAsset } from "../../base/embedded.ts";
import { makePrivateDirectory, readRegularFile, tryLstat, writeAtomically } from "../../base/files.ts";

export const RG_SUFFIX = process.platform === "win32" ? ".exe" : "";

const MAX_SIDECAR_BYTES = 64 * 1024 * 1024;

/** The path of the packed rg in the cache, written anew unless the file there has the right hash. */
export function unpackSidecar(cacheDir: string): string {
  const directory = join(cacheDir, "bin");
  makePrivateDirectory(directory);
  const path = join(directory, `rg-${digest.slice(0, 12)}${RG_SUFFIX}`);
  const stats = tryLstat(path);
  const intact =
    stats?.isFile() &&
    stats.size < MAX_SIDECAR_BYTES &&
    Bun.SHA256.hash(readRegularFile(path, MAX_SIDECAR_BYTES), "hex") === digest;
  if (!intact) writeAtomically(path, unpackAsset(packed), 0o700);
  return path;
}
