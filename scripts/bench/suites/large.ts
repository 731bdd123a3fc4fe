// One large project at a time: Go's own source, 60,000 files of the corpus, and shapes whose cost could outgrow them.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Bench, LENS, output, RG, race, residentMb } from "../harness.ts";
import { commitEverything, replicatedProject } from "../workspaces.ts";

type Call = [tool: string, args: Record<string, unknown>, expected: string];

interface Case {
  make(root: string, corpus: string): void;
  calls: Call[];
  maxMb: number;
  /** How many scans by rg the calls may take together. */
  maxScans?: number;
}

const times = (count: number, make: (n: number) => string): string[] =>
  Array.from({ length: count }, (_, n) => make(n));

function write(root: string, path: string, text: string): void {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), text);
}

const CASES: Record<string, Case> = {
  "Go's `src`": {
    make: (root) => void output(["cp", "-rL", `${output(["go", "env", "GOROOT"]).trim()}/src/.`, root]),
    calls: [
      ["impact", { relative_path: "bufio/bufio.go" }, "net/"],
      ["deps", { relative_path: "bufio/bufio.go" }, "bytes/"],
      ["trace", { symbol: "bufio.NewReader" }, "bufio.NewReader("],
    ],
    maxMb: 350,
    maxScans: 30,
  },
  "60,000 files": {
    make: (root, corpus) => replicatedProject(root, corpus, 60_000),
    calls: [
      ["impact", { relative_path: "entry/start.py" }, "entry/main.py"],
      ["deps", { relative_path: "entry/main.py" }, "entry/start.py"],
      ["trace", { symbol: "start_everything" }, "entry/main.py"],
    ],
    maxMb: 500,
  },
  "1,500 implementations with 1,500 calls": {
    make(root) {
      write(root, "Job.java", "interface Job { void run(); }\n");
      write(root, "Jobs.java", times(1500, (n) => `class Job${n} implements Job { public void run() {} }\n`).join(""));
      write(
        root,
        "Use.java",
        `class Use {\n${times(1500, (n) => `  void use${n}(Job job) { job.run(); }\n`).join("")}}\n`,
      );
      commitEverything(root);
      write(
        root,
        "Jobs.java",
        times(1500, (n) => `class Job${n} implements Job { public void run() { return; } }\n`).join(""),
      );
    },
    calls: [
      ["trace", { symbol: "Job.run", depth: 2 }, "Use.java"],
      ["trace", { symbol: "Job.run", direction: "implementors" }, "Jobs.java"],
      ["impact", {}, "Use.java"],
    ],
    maxMb: 350,
  },
  "a Go package of 1,500 files with 1,500 importers": {
    make(root) {
      write(root, "go.mod", "module example.com/m\n");
      for (let n = 0; n < 1500; n++) {
        write(root, `lib/f${n}.go`, `package lib\n\nfunc F${n}() {}\n`);
        write(root, `use${n}/use.go`, `package use\n\nimport "example.com/m/lib"\n\nfunc Use() { lib.F${n}() }\n`);
      }
    },
    calls: [
      ["impact", { relative_path: "lib/f7.go" }, "use7/use.go"],
      ["impact", { relative_path: "lib" }, "/use.go"],
    ],
    maxMb: 350,
  },
  "a class of 50,000 methods": {
    make: (root) =>
      write(root, "Big.java", `class Big {\n${times(50_000, (n) => `  void m${n}() { m${n + 1}(); }\n`).join("")}}\n`),
    calls: [["trace", { symbol: "Big", direction: "callees" }, "Big.java"]],
    maxMb: 500,
  },
  "one hit in 100 MB with a BOM and CRLF": {
    make: (root) =>
      write(root, "log.txt", `\ufeff${"a line of the log that says little\r\n".repeat(2_800_000)}needle\r\n`),
    calls: [["search", { query: "needle" }, "2800001"]],
    maxMb: 350,
  },
};

export async function run(bench: Bench): Promise<void> {
  for (const [label, { make, calls, maxMb, maxScans }] of Object.entries(CASES)) {
    const [root, env] = [join(bench.newFolder(), "large"), bench.freshEnvironment()];
    output(["git", "init", "--quiet", root]);
    make(root, bench.folders.corpus);
    await Bun.sleep(100);
    const { resourceUsage } = Bun.spawnSync([LENS, "index", "--root", root], { env });
    const indexMb = resourceUsage.maxRSS / 2 ** 20;
    bench.report({
      measure: `${label}: peak RSS of \`index\``,
      unit: "MB",
      ours: indexMb,
      target: ["< 500", indexMb < 500],
    });
    const { rg } = await race(3, { rg: () => output([RG, "--no-config", "-w", "NewReader", root]) });
    const lens = await bench.startLens(root, env);
    const started = performance.now();
    let isWhole = true;
    for (const [tool, args, expected] of calls) {
      const text = await lens.call(tool, { project: "large", ...args });
      isWhole &&= text.includes(expected) && !text.startsWith("Unfinished");
    }
    const [ms, mb] = [performance.now() - started, residentMb(lens.pid, "peak")];
    await lens.close();
    const target = `whole${maxScans ? `, in ${maxScans} scans` : ""}`;
    const measure = `${label}: first ${calls.map(([tool]) => `\`${tool}\``).join(", ")}`;
    bench.report({
      measure,
      unit: "ms",
      ours: ms,
      peer: ["one scan by rg", rg],
      target: [target, isWhole && ms <= rg * (maxScans ?? Infinity)],
    });
    bench.report({
      measure: `${label}: peak RSS of the server`,
      unit: "MB",
      ours: mb,
      target: [`< ${maxMb}`, mb < maxMb],
    });
    rmSync(root, { recursive: true });
  }
}
