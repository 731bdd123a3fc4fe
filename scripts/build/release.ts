// Cross-compiles every target into a folder that can be served as it is.
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { zipSync } from "fflate";
import { version } from "../../package.json";
import { compile, packAssets } from "./compile.ts";
import { thirdPartyNotices } from "./notices.ts";
import { checkout } from "./pack.ts";
import { packSidecar } from "./pack-ripgrep.ts";
import { pageInputs } from "./pack-web.ts";
import { executableName, TARGETS, type Target } from "./targets.ts";

const USAGE = `Usage: scripts/release [--url <address>] [--out <folder>] [target...]
  --url    Where the release will be served; stamped into the installers and \`update\`
  --out    Default: dist/release
Targets: ${TARGETS.map(({ name }) => name).join(", ")}; default, all`;

function readOptions(): { url: string; out: string; targets: Target[] } {
  try {
    const { values, positionals } = parseArgs({
      options: { url: { type: "string" }, out: { type: "string" } },
      allowPositionals: true,
    });
    const url = values.url ?? process.env.PROJECT_LENS_RELEASE_URL ?? "";
    // It is written into shell and PowerShell source.
    if (!/^(https?:\/\/[\w.:/@%+~[\]-]+)?$/.test(url)) throw new Error(`${url} is not a plain http(s) address.`);
    const unknown = positionals.find((name) => !TARGETS.some((target) => target.name === name));
    if (unknown) throw new Error(`Unknown target ${unknown}.`);
    const targets = TARGETS.filter(({ name }) => positionals.length === 0 || positionals.includes(name));
    return { url, out: resolve(values.out ?? join(checkout, "dist/release")), targets };
  } catch (error) {
    console.error(`${(error as Error).message}\n${USAGE}`);
    process.exit(2);
  }
}

/** Returns the archive's name. */
function buildArchive(target: Target, url: string, out: string, stage: string): string {
  const [executable, metafile] = [executableName(target.platform), join(stage, "meta.json")];
  packSidecar(target);
  const stamp = JSON.stringify({ url, target: target.name });
  compile(join(stage, executable), [`--define=RELEASE_STAMP=${stamp}`, `--metafile=${metafile}`], target.name);
  copyFileSync(join(checkout, "LICENSE"), join(stage, "LICENSE"));
  writeFileSync(
    join(stage, "THIRD-PARTY-NOTICES.md"),
    thirdPartyNotices(Object.keys(JSON.parse(readFileSync(metafile, "utf8")).inputs).concat(pageInputs)),
  );
  const members = [executable, "LICENSE", "THIRD-PARTY-NOTICES.md"];
  const name = `project-lens-${version}-${target.name}.${target.platform === "win32" ? "zip" : "tar.gz"}`;
  if (target.platform === "win32") {
    writeFileSync(
      join(out, name),
      zipSync(Object.fromEntries(members.map((file) => [file, readFileSync(join(stage, file))]))),
    );
  } else if (!Bun.spawnSync(["tar", "-czf", join(out, name), ...members], { cwd: stage, stderr: "inherit" }).success) {
    throw new Error(`Could not write ${name}`);
  }
  return name;
}

const { url, out, targets } = readOptions();
const stage = mkdtempSync(join(tmpdir(), "lens-release-"));
mkdirSync(out, { recursive: true });
await packAssets();
try {
  const sums = targets.map((target) => {
    const name = buildArchive(target, url, out, stage);
    const bytes = readFileSync(join(out, name));
    console.log(`${name}  ${(bytes.length / 1e6).toFixed(1)} MB`);
    return `${Bun.SHA256.hash(bytes, "hex")}  ${name}\n`;
  });
  writeFileSync(join(out, "SHA256SUMS"), sums.join(""));
  for (const installer of ["install.sh", "scripts/install.ps1"]) {
    const source = readFileSync(join(checkout, installer), "utf8");
    writeFileSync(join(out, installer.replace("scripts/", "")), source.replace(/(stamped_?url ?= ?)''/i, `$1'${url}'`));
  }
} finally {
  packSidecar(process);
  rmSync(stage, { recursive: true });
}
