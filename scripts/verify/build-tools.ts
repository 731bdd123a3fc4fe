// Checks that go, cargo, mvn and tsc themselves give the links that the tests expect. Needs those on the PATH.
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { CASES, TSCONFIG_CASES } from "../../test/graph/build-tool-cases.ts";
import { output } from "../bench/harness.ts";

type Projects = Record<string, Record<string, string>>;

/** Each gives the projects, other than `app`, that the tool builds `app` with. */
const ORACLES: Record<string, (root: string, projects: Projects) => string[]> = {
  go(root) {
    const folder = output(["go", "list", "-f", "{{.Dir}}", "x.io/lib"], {
      cwd: join(root, "app"),
      env: { ...process.env, GOFLAGS: "" } as Record<string, string>,
    });
    return [relative(root, folder.trim())];
  },
  cargo(root, projects) {
    const metadata = (key: string, ...flags: string[]) =>
      JSON.parse(output(["cargo", "metadata", "--offline", "--format-version=1", ...flags], { cwd: join(root, key) }))
        .packages;
    if (!projects.app?.["Cargo.toml"]?.includes("[patch"))
      return metadata("lib", "--no-deps")[0].publish?.length === 0 ? [] : ["lib"];
    return metadata("app")
      .map(({ manifest_path }: { manifest_path: string }) => relative(root, dirname(manifest_path)))
      .filter((key: string) => key !== "app");
  },
  mvn(root, projects) {
    const poms = Object.entries(projects).flatMap(([key, files]) =>
      Object.keys(files).map((file) => dirname(join(key, file))),
    );
    const modules = poms.map((folder) => `<module>${folder}</module>`).join("");
    const reactor = `<project><modelVersion>4.0.0</modelVersion><groupId>r</groupId><artifactId>r</artifactId><version>1</version><packaging>pom</packaging><modules>${modules}</modules></project>`;
    writeFileSync(join(root, "pom.xml"), reactor);
    const installed = Object.entries(projects).flatMap(([key, files]) =>
      files["pom.xml"] ? [[`io/x/${key}/1/${key}-1.pom`, files["pom.xml"]]] : [],
    );
    write(root, { m2: Object.fromEntries(installed) });
    // It builds what `app` needs first, and fails if a dependency has no version.
    const log = output(
      [
        "mvn",
        "--batch-mode",
        "--offline",
        `-Dmaven.repo.local=${root}/m2`,
        "--projects",
        ":app",
        "--also-make",
        "validate",
      ],
      {
        cwd: root,
      },
    );
    if (!log.includes("BUILD SUCCESS")) throw new Error(log);
    // A BOM is read, not built.
    return Object.keys(projects).filter((key) => key !== "app" && (key === "bom" || log.includes(`Building ${key} 1`)));
  },
};

function write(root: string, projects: Projects): void {
  for (const [key, files] of Object.entries(projects)) {
    for (const [file, text] of Object.entries(files)) {
      mkdirSync(dirname(join(root, key, file)), { recursive: true });
      writeFileSync(join(root, key, file), text);
    }
  }
}

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "lens-build-tools-")));
for (const [name, { tool, projects, links }] of Object.entries<{ tool?: string; projects: Projects; links: string[] }>(
  CASES,
)) {
  if (!tool) continue;
  const root = join(scratch, String(readdirSync(scratch).length));
  write(root, projects);
  const agrees = Bun.deepEquals(
    ORACLES[tool]?.(root, projects).sort(),
    links.map((link) => link.split(" ")[0]),
  );
  console.log(`${agrees ? "pass" : "FAIL"}  ${name}`);
  if (!agrees) process.exitCode = 1;
}
for (const [name, { files, config, imports }] of Object.entries(TSCONFIG_CASES)) {
  const root = join(scratch, String(readdirSync(scratch).length));
  write(root, { ".": files });
  const tsc = join(import.meta.dir, "../../node_modules/.bin/tsc");
  const explained = Bun.spawnSync([tsc, "--project", config, "--noEmit", "--traceResolution"], {
    cwd: root,
  }).stdout.toString();
  const agrees = explained.includes(`'#x' was successfully resolved to '${join(root, imports[1])}'`);
  console.log(`${agrees ? "pass" : "FAIL"}  tsconfig: ${name}`);
  if (!agrees) process.exitCode = 1;
}
rmSync(scratch, { recursive: true });
