// Packs the embedded assets and compiles dist/project-lens. `--if-outdated` does nothing when it is current.
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compile, filesMatching, packAssets } from "./compile.ts";
import { checkout } from "./pack.ts";
import { executableName } from "./targets.ts";

const executable = join(checkout, "dist", executableName(process.platform));
const stampFile = join(checkout, "dist", ".inputs");

function fingerprintInputs(): string {
  const inputs = [...["src/**", "assets/**", "scripts/build/**"].flatMap(filesMatching), "package.json", "bun.lock"];
  const stamps = inputs
    .filter((path) => !path.startsWith("assets/packed/"))
    .map((path) => {
      const { size, mtimeMs } = statSync(join(checkout, path));
      return `${path} ${size} ${mtimeMs}`;
    });
  return Bun.hash([Bun.version, process.env.PROJECT_LENS_BYTECODE, ...stamps].join("\n")).toString(16);
}

const fingerprint = fingerprintInputs();
const built = [executable, stampFile, join(checkout, "assets/packed")].every(existsSync);
if (!(built && readFileSync(stampFile, "utf8") === fingerprint && process.argv.includes("--if-outdated"))) {
  console.error("Building dist/project-lens");
  await packAssets();
  compile(executable);
  writeFileSync(stampFile, fingerprint);
}
