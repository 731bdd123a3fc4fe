// Runs the static checks and the tests, and closes with the real counts.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const filters = process.argv.slice(2);
const counts = { passed: 0, failed: 0, skipped: 0 };

function succeeds(...args: string[]): boolean {
  return Bun.spawnSync([process.execPath, ...args], { stdio: ["ignore", "inherit", "inherit"] }).success;
}

function runTests(): void {
  const scratch = mkdtempSync(join(tmpdir(), "lens-report-"));
  const report = join(scratch, "junit.xml");
  const ok = succeeds("test", "--timeout=60000", "--reporter=junit", `--reporter-outfile=${report}`, ...filters);
  const summary = Bun.file(report).size > 0 ? (readFileSync(report, "utf8").match(/<testsuites[^>]*>/)?.[0] ?? "") : "";
  rmSync(scratch, { recursive: true });
  const count = (name: string): number => Number(summary.match(new RegExp(` ${name}="(\\d+)"`))?.[1] ?? 0);
  counts.skipped = count("skipped");
  counts.passed += count("tests") - count("failures") - counts.skipped;
  // A test file that fails to load fails the run without appearing in the report.
  counts.failed += Math.max(count("failures"), ok ? 0 : 1);
}

if (filters.length === 0) {
  if (!succeeds("run", "--bun", "biome", "ci", "--error-on-warnings", "--colors=off")) counts.failed++;
  if (!succeeds("run", "--bun", "tsc", "--strict")) counts.failed++;
  if (!succeeds("run", "--bun", "tsc", "--strict", "--project", "src/web/app")) counts.failed++;
}
runTests();

if (counts.skipped > 0) console.log(`${counts.skipped} skipped`);
console.log(`${counts.passed} passed, ${counts.failed} failed`);
process.exit(counts.failed > 0 ? 1 : 0);
