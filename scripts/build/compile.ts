import { mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { hashExtractors } from "../../src/index/cache/source-hash.ts";
import { checkout, WASM_CODE } from "./pack.ts";

const COMPILE_FLAGS = [
  "--compile",
  "--minify",
  "--format=esm",
  "--splitting",
  // Drops the parts of Bun that nothing calls, and every locale but English: 45% of the size.
  "--trim-locales=en",
  // Without these three, the executable would load and run files from whatever directory it is started in.
  "--no-compile-autoload-dotenv",
  "--no-compile-autoload-bunfig",
  "--disallow-code-generation-from-strings=strict",
];

export function filesMatching(pattern: string): string[] {
  return [...new Bun.Glob(pattern).scanSync({ cwd: checkout })].map((path) => path.replaceAll("\\", "/")).sort();
}

/** Packs everything that the executable embeds, for this machine. */
export async function packAssets(): Promise<void> {
  for (const packer of filesMatching("scripts/build/pack-*.ts")) await import(join(checkout, packer));
}

/**
 * Machine code needs no warming up, and no memory for compilers. Bun makes it only for the machine that it runs on, and calls
 * it experimental, so it is used only where the tests have run on it.
 */
function codeFlag(target: string | undefined): string {
  const { header } = process.report.getReport() as { header: { glibcVersionRuntime?: string } };
  const host = `${process.platform}-${process.arch}${header.glibcVersionRuntime ? "" : "-musl"}`;
  const isWanted = process.env.PROJECT_LENS_BYTECODE === undefined;
  return isWanted && host === "linux-x64" && (target ?? host) === host ? "--aot" : "--bytecode";
}

/** `target` is the name of one of `TARGETS`; by default, this machine. */
export function compile(executable: string, extraFlags: string[] = [], target?: string): void {
  mkdirSync(dirname(executable), { recursive: true });
  // Renamed into place, so that a running server or a parallel build never sees half an executable.
  const draft = join(mkdtempSync(join(dirname(executable), ".draft-")), basename(executable));
  const entryPoints = ["src/main.ts", ...filesMatching("src/**/*.worker.ts")];
  try {
    const code = codeFlag(target);
    const flags = [...COMPILE_FLAGS, code, `--define=EXTRACTORS_HASH=${hashExtractors()}`, ...extraFlags];
    if (target && code === "--bytecode") flags.push(`--target=bun-${target}`);
    if (code === "--aot") {
      // Workers are found by their paths from the root, which the wasm's folder would otherwise move.
      flags.push("--root=src", "--no-compile-function-source");
      entryPoints.push(...filesMatching(`${WASM_CODE}/*.wasm`));
    }
    const command = [process.execPath, "build", ...flags, ...entryPoints, "--outfile", draft];
    // `--aot` warns of every regex that is not a constant, so its messages are shown only on failure.
    const { success, stderr } = Bun.spawnSync(command, { cwd: checkout, stdio: ["ignore", "ignore", "pipe"] });
    if (!success) throw new Error(`Could not compile ${executable}:\n${stderr}`);
    renameSync(draft, executable);
  } finally {
    rmSync(dirname(draft), { recursive: true, force: true });
  }
}
