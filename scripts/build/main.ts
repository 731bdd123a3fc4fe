// Packs the embedded assets and compiles dist/project-lens. `--if-outdated` does nothing when it is current.
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { checkout } from "./pack.ts";

const executable = join(checkout, "dist", process.platform === "win32" ? "project-lens.exe" : "project-lens");
const stampFile = join(checkout, "dist", ".inputs");

const COMPILE_FLAGS = [
  "--compile",
  "--bytecode",
  "--minify",
  "--format=esm",
  "--splitting",
  // Without these three, the executable would load and run files from whatever directory it is started in.
  "--no-compile-autoload-dotenv",
  "--no-compile-autoload-bunfig",
  "--disallow-code-generation-from-strings=strict",
];

function filesMatching(pattern: string): string[] {
  return [...new Bun.Glob(pattern).scanSync({ cwd: checkout })].map((path) => path.replaceAll("\\", "/")).sort();
}

function fingerprintInputs(): string {
  const inputs = [...["src/**", "assets/**", "scripts/build/**"].flatMap(filesMatching), "package.json", "bun.lock"];
  const stamps = inputs
    .filter((path) => !path.startsWith("assets/packed/"))
    .map((path) => {
      const { size, mtimeMs } = statSync(join(checkout, path));
      return `${path} ${size} ${mtimeMs}`;
    });
  return Bun.hash([Bun.version, ...stamps].join("\n")).toString(16);
}

async function packAssets(): Promise<void> {
  for (const packer of filesMatching("scripts/build/pack-*.ts")) await import(join(checkout, packer));
}

function compile(): void {
  // Renamed into place, so that a running server or a parallel build never sees half an executable.
  const draft = join(checkout, "dist", `.${process.pid}`, "project-lens");
  const entryPoints = ["src/main.ts", ...filesMatching("src/**/*.worker.ts")];
  const build = Bun.spawnSync([process.execPath, "build", ...COMPILE_FLAGS, ...entryPoints, "--outfile", draft], {
    cwd: checkout,
    stdio: ["ignore", "ignore", "inherit"],
  });
  if (build.success) renameSync(process.platform === "win32" ? `${draft}.exe` : draft, executable);
  rmSync(dirname(draft), { recursive: true, force: true });
  if (!build.success) process.exit(2);
}

const fingerprint = fingerprintInputs();
const current = [executable, stampFile].every(existsSync) && readFileSync(stampFile, "utf8") === fingerprint;
if (!(current && process.argv.includes("--if-outdated"))) {
  console.error("Building dist/project-lens");
  mkdirSync(join(checkout, "dist"), { recursive: true });
  await packAssets();
  compile();
  writeFileSync(stampFile, fingerprint);
}
