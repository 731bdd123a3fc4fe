import { readdirSync, readFileSync, realpathSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { unzipSync } from "fflate";
import { version as runningVersion } from "../../package.json";
import { LensError, reasonOf } from "../base/errors.ts";
import { writeAtomically } from "../base/files.ts";
import { request } from "../base/network.ts";
import type { Environment } from "../workspace/locations.ts";

/** Set by scripts/release; a build from source has none. */
declare const RELEASE_STAMP: { url: string; target: string } | undefined;
const stamp = typeof RELEASE_STAMP === "undefined" ? undefined : RELEASE_STAMP;

const LOOKUP_TIMEOUT_MS = 20_000;
const DOWNLOAD_TIMEOUT_MS = 15 * 60_000;
const ON_WINDOWS = process.platform === "win32";
const SUM_LINE =
  /^([0-9a-f]{64}) [ *](project-lens-(\d[\w.+-]*?)-((?:linux|darwin|windows)-[\w-]+)\.(?:tar\.gz|zip))\s*$/gm;

export interface Release {
  version: string;
  archiveUrl: string;
  sha256: string;
  /** Newer than what runs, or another version that was asked for by name. */
  isWanted: boolean;
}

function runningTarget(): string {
  if (stamp) return stamp.target;
  const isMusl = process.platform === "linux" && readFileSync("/proc/self/maps", "utf8").includes("ld-musl");
  return `${ON_WINDOWS ? "windows" : process.platform}-${process.arch}${isMusl ? "-musl" : ""}`;
}

/** Undefined when the server says that there is no such file. */
async function download(url: string, timeoutMs: number): Promise<Uint8Array | undefined> {
  let response: Response;
  try {
    response = await request(url, { signal: AbortSignal.timeout(timeoutMs) });
    if (response.ok) return await response.bytes();
  } catch (error) {
    throw new LensError(
      `Could not download ${url} (${reasonOf(error)}); check the network and PROJECT_LENS_RELEASE_URL.`,
    );
  }
  if (response.status === 404 || response.status === 410) return undefined;
  const advice = response.status === 429 || response.status >= 500 ? "try again later" : "check your access to it";
  throw new Refused(`Could not download ${url}: the server answered ${response.status}; ${advice}.`);
}

class Refused extends LensError {}

/** Looks where the installers do: a folder of release files, or GitHub's layout of them. */
export async function findRelease(env: Environment): Promise<Release> {
  const url = (env.PROJECT_LENS_RELEASE_URL || stamp?.url)?.replace(/\/$/, "");
  if (!url)
    throw new LensError(
      "This build knows no release; set PROJECT_LENS_RELEASE_URL, or build it again from newer source.",
    );
  const asked = env.PROJECT_LENS_VERSION?.replace(/^(v|latest$)/, "");
  // Object stores answer 403 for a file that is not there, so a refusal counts only if no place has the release.
  let refusal: Refused | undefined;
  const keepRefusal = (error: unknown): undefined => {
    if (!(error instanceof Refused)) throw error;
    refusal = error;
  };
  for (const folder of asked
    ? [`${url}/download/v${asked}`, `${url}/v${asked}`, url]
    : [url, `${url}/latest/download`]) {
    const sums = Buffer.from(
      (await download(`${folder}/SHA256SUMS`, LOOKUP_TIMEOUT_MS).catch(keepRefusal)) ?? [],
    ).toString();
    const listed = [...sums.matchAll(SUM_LINE)].filter(([, , , version]) => !asked || version === asked);
    if (listed.length === 0) continue;
    const [, sha256, archive, version] = listed.find(([, , , , target]) => target === runningTarget()) ?? [];
    if (!sha256 || !version)
      throw new LensError(`This release has no build for the platform ${runningTarget()}; build it from source.`);
    const isWanted = asked ? version !== runningVersion : Bun.semver.order(version, runningVersion) > 0;
    return { version, archiveUrl: `${folder}/${archive}`, sha256, isWanted };
  }
  throw (
    refusal ??
    new LensError(
      `No release${asked ? ` ${asked}` : ""} was found at ${url}; check PROJECT_LENS_RELEASE_URL and PROJECT_LENS_VERSION.`,
    )
  );
}

async function executableIn(archive: Uint8Array): Promise<Uint8Array> {
  const bytes = ON_WINDOWS
    ? unzipSync(archive)["project-lens.exe"]
    : await (await new Bun.Archive(archive).files("project-lens")).get("project-lens")?.bytes();
  if (!bytes) throw new LensError("the archive holds no executable");
  return bytes;
}

/** Replaces the running executable, once the new one has been verified and seen to start. Returns its path. */
export async function installRelease({ archiveUrl, sha256 }: Release): Promise<string> {
  const archive = await download(archiveUrl, DOWNLOAD_TIMEOUT_MS);
  if (!archive) throw new LensError(`Could not download ${archiveUrl}; try again later. Nothing was changed.`);
  if (Bun.SHA256.hash(archive, "hex") !== sha256) {
    throw new LensError(
      `The SHA-256 checksum of ${basename(archiveUrl)} does not match; try again. Nothing was changed.`,
    );
  }
  const executable = realpathSync(process.execPath);
  const fresh = join(dirname(executable), `.new-${process.pid}-${basename(executable)}`);
  try {
    writeAtomically(fresh, await executableIn(archive), 0o755);
    if (!Bun.spawnSync([fresh, "--version"]).success) throw new LensError("the new executable does not run here");
    (ON_WINDOWS ? swapRunning : renameSync)(fresh, executable);
    return executable;
  } catch (error) {
    rmSync(fresh, { force: true });
    throw new LensError(`Could not replace ${executable}: ${reasonOf(error)}. Nothing was changed.`);
  }
}

/** Windows lets a running executable be renamed, but not replaced or deleted; the next update clears it away. */
function swapRunning(fresh: string, executable: string): void {
  for (const name of readdirSync(dirname(executable))) {
    try {
      if (name.startsWith(`${basename(executable)}.`) && name.endsWith(".old")) rmSync(join(dirname(executable), name));
    } catch {
      // A client still runs it.
    }
  }
  const aside = `${executable}.${crypto.randomUUID()}.old`;
  renameSync(executable, aside);
  try {
    renameSync(fresh, executable);
  } catch (error) {
    renameSync(aside, executable);
    throw error;
  }
}
