import { mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { hashExtractors } from "../../src/index/cache/source-hash.ts";
import { checkout } from "./pack.ts";

const COMPILE_FLAGS = [
  "--compile",
  "--bytecode",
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

export function compile(executable: string, extraFlags: string[] = []): void {
  mkdirSync(dirname(executable), { recursive: true });
  // Renamed into place, so that a running server or a parallel build never sees half an executable.
  const draft = join(mkdtempSync(join(dirname(executable), ".draft-")), basename(executable));
  const entryPoints = ["src/main.ts", ...filesMatching("src/**/*.worker.ts")];
  try {
    const flags = [...COMPILE_FLAGS, `--define=EXTRACTORS_HASH=${hashExtractors()}`, ...extraFlags];
    const command = [process.execPath, "build", ...flags, ...entryPoints, "--outfile", draft];
    if (!Bun.spawnSync(command, { cwd: checkout, stdio: ["ignore", "ignore", "inherit"] }).success) {
      throw new Error(`Could not compile ${executable}`);
    }
    renameSync(draft, executable);
  } finally {
    rmSync(dirname(draft), { recursive: true, force: true });
  }
}
