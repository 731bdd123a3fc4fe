// Compares the tools that write, and checks that the current build opens what the earlier one saved.
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { commitEverything } from "../../bench/workspaces.ts";
import type { Reply } from "./compare.ts";
import { both, type Comparison, coldAsks } from "./comparison.ts";
import { limitsOf } from "./interface.ts";
import { type Call, dataOf } from "./lens.ts";

const project = "tax";
const NOTES = [
  { kind: "memory", name: "Build", content: "Run `make proto` first.\n\n- Größe: 日本語 🙂" },
  { kind: "annotation", name: "rate.py", content: "Rounds VAT per line.", keywords: ["vat", "rounding"] },
  { kind: "handoff", name: "refunds", content: "# Refunds\n\nHalf done.\n\n```py\nrate()\n```" },
];
const REMOVED = { project, kind: "memory", name: "Removed" };
const SAVES: Call[] = [
  ...NOTES.flatMap((note): Call[] => [
    ["save_note", { project, ...note, content: "A first draft.", mode: "create" }],
    ["save_note", { project, ...note, mode: "replace" }],
  ]),
  ["save_note", { ...REMOVED, content: "Kept as a version." }],
  ...["delete", "restore", "delete"].map((mode): Call => ["save_note", { ...REMOVED, mode }]),
];
const READS: Call[] = [
  ...["index", "stale", "missing", "full"].map((view): Call => ["notes", { project, view }]),
  ["notes", { query: "rounding" }],
  ["outline", { project }],
  ...[...NOTES, REMOVED].flatMap(({ kind, name }) =>
    [{}, { view: "versions" }, { version: 1 }].map((args): Call => ["notes", { project, kind, name, ...args }]),
  ),
];

/** Makes a root in `folder` that holds one small repository, and returns the root. */
export function smallWorkspace(folder: string): string {
  const path = join(folder, "code/shop", project);
  mkdirSync(path, { recursive: true });
  writeFileSync(join(path, "rate.py"), "def rate():\r\n    return 20\r\n");
  for (const name of ["hidden.txt", "denied.txt", ".env.example"]) writeFileSync(join(path, name), "text\n");
  commitEverything(path);
  return join(folder, "code");
}

/** The text of every file under a root, other than git's own. */
function filesIn(root: string): Reply {
  const entries = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map((entry) => join(entry.parentPath, entry.name)).filter((path) => !path.includes("/.git/"));
  return { data: paths.sort().map((path) => [path, readFileSync(path, "utf8")]) };
}

/** Each build writes to a workspace of its own. */
export async function compareWriting(comparison: Comparison): Promise<void> {
  const builds = comparison.newBuilds();
  const roots = await both(builds, (lens) => smallWorkspace(lens.home));
  await both(builds, (lens, at) => lens.configure({ roots: [roots[at]], allow_writes: true }));
  const write = (relative_path: string): Call => ["write_file", { project, relative_path, content: "é = 1\n" }];
  const scaffold = (group: string, name: string): Call => [
    "scaffold_project",
    { group, name, readme: true, gitignore: true },
  ];
  await comparison.calls("writing", coldAsks(builds), [
    ...SAVES,
    ["save_note", { project, ...NOTES[0], mode: "create" }],
    ...["new/file.py", "rate.py", ".env", "../outside"].map(write),
    ...["cart", "cart", "bad name"].map((name) => scaffold("shop", name)),
    scaffold("no-such-group", "cart"),
    ["project_info", { name: "cart" }],
  ]);
  comparison.replies("writing", "the files written", await both(roots, filesIn));

  await both(builds, (lens, at) =>
    lens.configure({ roots: [roots[at]], access: "select", aliases: { tax: join(roots[at], "shop", project) } }),
  );
  await comparison.calls("access", coldAsks(builds), [
    ...["status", "reset"].map((action): Call => ["access", { action }]),
    ["access", { action: "release", project }],
    ["access", { action: "select", project: "no-such-alias" }],
    ["list_files", { project }],
  ]);
}

/** Whatever the current build reads differently from the earlier one's notes or config is lost, and so is broken. */
export async function compareSaved(comparison: Comparison, root: string): Promise<void> {
  const builds = comparison.newBuilds();
  const [before, after] = builds;
  const path = join(root, "shop", project);

  await before.output(["init", root]);
  cpSync(before.configFile, after.configFile);
  await comparison.calls("saved config", coldAsks(builds), [["map_workspace", {}]], "broken");

  const everyKey = {
    roots: [root],
    exclude: ["**/hidden.txt"],
    nested: true,
    aliases: { levy: path },
    deny: ["denied.txt"],
    reveal: [".env.example"],
    allow_writes: false,
    allow_notes: true,
    linters: { none: ["true"] },
    embeddings: { provider: "none" },
    semantic_exclude: ["*.txt"],
    vector_store: { backend: "local" },
    toolsets: ["workspace", "code", "notes", "insight"],
    access: "all",
    limits: await limitsOf(before),
  };
  for (const lens of builds) lens.configure(everyKey);
  const configured: Call[] = [
    ["list_files", { project: "levy", hidden: true }],
    // Both builds must refuse this call, because `toolsets` leaves git out.
    ["git", { project, action: "status" }],
  ];
  await comparison.calls("saved config", coldAsks(builds), configured, "broken");

  for (const save of SAVES) dataOf(await before.cold(save));
  writeFileSync(join(path, "rate.py"), "def rate():\n    return 21\n");
  cpSync(before.dataFolder, after.dataFolder, { recursive: true });
  await comparison.calls("saved notes", coldAsks(builds), READS, "broken");

  for (const { kind, name, content } of NOTES.filter(({ kind }) => kind !== "annotation")) {
    await after.cold(["save_note", { project, kind, name, content: "Added later." }]);
    const text = JSON.stringify(await after.cold(["notes", { project, kind, name }]));
    const isWhole = [content, "Added later."].every((part) => text.includes(JSON.stringify(part).slice(1, -1)));
    comparison.record("saved notes", `append to ${name}`, isWhole ? [] : [{ verdict: "broken", detail: text }]);
  }
}
