import { expect, test } from "bun:test";
import { readdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { git, makeRepo } from "../support/git.ts";
import { call, lens } from "../support/lens.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";

const FILES = {
  ".gitignore": "*.log\n",
  ".ci/run.sh": "needle\n",
  ".ci/credentials.py": "needle\n",
  "src/credentials.py": "needle\n",
  "src/a.txt": "needle\n",
  "src/b.txt": "hay...\n",
  "src/deep/c.txt": "needle\n",
  "src/out.log": "needle\n",
};

async function indexed(config) {
  const [root, home, cache] = [scratchDir(), scratchDir({ ".config/git/config": "" }), scratchDir()];
  const app = join(root, "app");
  makeRepo(app, FILES);
  writeFiles(app, { "src/loose.tmp": "needle\n" });
  await Bun.sleep(70);
  const options = (cache, { env, config } = {}) => ({
    env: {
      HOME: home,
      PROJECT_LENS_CACHE_DIR: cache,
      PROJECTS_MCP_CONFIG: join(scratchDir({ "c.json": JSON.stringify(config ?? {}) }), "c.json"),
      ...env,
    },
  });
  expect(lens(["index", "--root", root], options(cache, { config })).code).toBe(0);
  const answers = (cache, later) =>
    ["needle", "absent"].map((query) =>
      call(root, "search", { query, scope: "all", format: "text" }, options(cache, later)),
    );
  return { root, app, home, cache, options, answers };
}

test.skipIf(!Bun.which("strace"))("a command that searches an indexed project reads none of its folders", async () => {
  const { root, app, cache, options, answers } = await indexed();
  git(app, ["--no-optional-locks", "status"]);
  const log = join(scratchDir(), "log");
  for (const query of ["needle", "absent"]) {
    const under = [Bun.which("strace"), "-fye", "trace=getdents64", "-o", log];
    lens(["search", query, "--root", root], { ...options(cache), under });
    expect(readFileSync(log, "utf8")).toContain(`<${root}>`);
    expect(readFileSync(log, "utf8")).not.toContain(`${app}/src`);
  }
  expect(answers(cache)).toEqual(answers(scratchDir()));
  expect(answers(cache)[1].partial).toEqual([expect.stringContaining("1 file with a secret name")]);
});

const CHANGES = {
  "an edit of the same size": ({ app }) => writeFileSync(join(app, "src/b.txt"), "needle\n"),
  "a new file": ({ app }) => writeFiles(app, { "src/deep/new.txt": "needle\n" }),
  "a removed file": ({ app }) => rmSync(join(app, "src/a.txt")),
  "a moved folder": ({ app }) => renameSync(join(app, "src/deep"), join(app, "src/moved")),
  "an edited .gitignore": ({ app }) => writeFileSync(join(app, ".gitignore"), "*.tmp\n"),
  "an ignored file that is now tracked": ({ app }) => void git(app, ["add", "-f", "src/out.log"]),
  "a rule in info/exclude": ({ app }) => writeFiles(app, { ".git/info/exclude": "*.tmp\n" }),
  "the user's new ignore file": ({ home }) => writeFiles(home, { ".config/git/ignore": "*.tmp\n" }),
  "the user's edited git config": ({ home }) =>
    writeFiles(home, { ".config/git/config": "[core]\nexcludesFile=~/rules\n", rules: "*.tmp\n" }),
  "another XDG_CONFIG_HOME": () => ({ env: { XDG_CONFIG_HOME: scratchDir({ "git/ignore": "*.tmp\n" }) } }),
  "a revealed name": () => ({ config: { reveal: ["credentials.py"] } }),
  "a denied name": () => ({ config: { deny: ["a.txt"] } }),
  "an exclude of the root's": ({ root }) => writeFiles(root, { ".project-lens.json": '{"exclude":["app/src/deep"]}' }),
};

test.each(Object.keys(CHANGES))("a command sees %s", async (name) => {
  const site = await indexed();
  const before = site.answers(site.cache);
  const later = CHANGES[name](site);
  const after = site.answers(site.cache, later);
  expect(after).not.toEqual(before);
  expect(after).toEqual(site.answers(scratchDir(), later));
});

test("a file that was excluded when the listing was stored is searched once it is not", async () => {
  const { cache, answers } = await indexed({ exclude: ["app/src/deep"] });
  expect(answers(cache)[0].rows.map(([, file]) => file)).toContain("src/deep/c.txt");
});

test("a command sees that a link in the middle of a chain was pointed elsewhere", async () => {
  const { root, home, cache, options, answers } = await indexed();
  writeFiles(home, { strict: "*.tmp\n", lax: "" });
  symlinkSync("strict", join(home, "current"));
  symlinkSync(join(home, "current"), join(home, ".config/git/ignore"));
  await Bun.sleep(70);
  lens(["index", "--root", root], options(cache));
  const files = () => answers(cache)[0].rows.map(([, file]) => file);
  expect(files()).not.toContain("src/loose.tmp");
  rmSync(join(home, "current"));
  symlinkSync("lax", join(home, "current"));
  expect(files()).toContain("src/loose.tmp");
});

test("a damaged listing changes no answer", async () => {
  const { cache, answers } = await indexed();
  const before = answers(cache);
  const path = join(
    cache,
    readdirSync(cache, { recursive: true }).find((each) => each.endsWith(".listing")),
  );
  writeFileSync(path, readFileSync(path).fill(0, 10, 50));
  expect(answers(cache)).toEqual(before);
});
