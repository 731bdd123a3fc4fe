// Times the explorer on a 20,000-line file and a 50,000-file tree: bun scripts/verify/explorer.ts
// Opening runs from the last byte of the reply to the first frame that shows it. Exits 1 if either takes a second.
import { rmSync } from "node:fs";
import type { Page } from "playwright-core";
import { scratchDir, scratchRoot } from "../../test/support/scratch.ts";
import { launchBrowser, serve } from "../../test/web/launch.ts";

const BUDGET_MS = 1000;
const SCROLL_FRAMES = 200;
const PIXELS_A_FRAME = 120;

const FIVE_LINES = (n: number): string =>
  `/** Step ${n} of the pipeline. */\nexport function step${n}(input: string[], limit = ${n}): string[] {\n  return input.filter((item) => item.length < limit).map((item) => \`\${item}!\`);\n}\n\n`;

function makeRoot(): string {
  const names = Array.from({ length: 50_000 }, (_, n) => n);
  return scratchDir({
    "long/.git/": "",
    "long/steps.ts": Array.from({ length: 4000 }, (_, n) => FIVE_LINES(n)).join(""),
    "flat/.git/": "",
    ...Object.fromEntries(names.map((n) => [`flat/file-${n}.txt`, "word ".repeat(1 + (n % 97))])),
  });
}

/** Runs in the page. */
async function timeOpening([hash, route, selector]: string[]): Promise<number> {
  const frame = (): Promise<number> => new Promise(requestAnimationFrame);
  performance.clearResourceTimings();
  location.hash = hash as string;
  while (!document.querySelector(selector as string)) await frame();
  await frame();
  const [reply] = performance.getEntriesByName(location.origin + route) as PerformanceResourceTiming[];
  return performance.now() - (reply as PerformanceResourceTiming).responseEnd;
}

/** Runs in the page. The gaps between frames, sorted. */
async function timeScrolling([selector, frames, step]: [string, number, number]): Promise<number[]> {
  const times: number[] = [];
  while (times.length <= frames) {
    document.querySelector(selector)?.scrollBy(0, step);
    times.push(await new Promise(requestAnimationFrame));
  }
  return times
    .slice(1)
    .map((time, at) => time - (times[at] as number))
    .sort((a, b) => a - b);
}

async function measure(page: Page, name: string, opening: string[], scroller: string): Promise<boolean> {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable");
  const cpuMs = async (): Promise<number> =>
    1000 *
    ((await devtools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ThreadTime")?.value ?? 0);
  const start = await cpuMs();
  const openMs = await page.evaluate(timeOpening, opening);
  const opened = await cpuMs();
  await page.locator(".sidebar-head", { hasText: "tokens" }).waitFor({ timeout: 0 });
  const settled = await cpuMs();
  const gaps = await page.evaluate(timeScrolling, [scroller, SCROLL_FRAMES, PIXELS_A_FRAME] as [
    string,
    number,
    number,
  ]);
  const gapAt = (share: number): string => (gaps[Math.floor(gaps.length * share)] as number).toFixed(1);
  console.log(
    `${name}: opens in ${openMs.toFixed(0)} ms (${(opened - start).toFixed(0)} ms of CPU);`,
    `frames ${gapAt(0.5)} ms apart, p95 ${gapAt(0.95)} (${(((await cpuMs()) - settled) / SCROLL_FRAMES).toFixed(1)} ms of CPU each)`,
  );
  return openMs < BUDGET_MS;
}

const [server, browser] = await Promise.all([
  serve(makeRoot(), { config: { limits: { index_wait_ms: 3000 } } }),
  launchBrowser(),
]);
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(server.address);
  await page.locator(".project").first().waitFor();
  const results = [
    await measure(page, "20,000 lines", ["long/steps.ts", "/api/explorer/file", ".code .line"], ".code"),
    await measure(page, "50,000 files", ["flat", "/api/explorer/tree", '[aria-setsize="50000"]'], "[role=tree]"),
  ];
  process.exitCode = results.every(Boolean) ? 0 : 1;
} finally {
  await Promise.all([browser.close(), server.stop()]);
  rmSync(scratchRoot, { recursive: true });
}
