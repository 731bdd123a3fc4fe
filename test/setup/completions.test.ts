import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { dirname } from "node:path";
import { environment, executable, lens } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";
import { scratchDir } from "../support/scratch.ts";

const env = { PROJECT_LENS_PATH: makeWorkspace({ "shop/cart": {}, "shop/catalog": {}, "c$(>ran) x": {} }) };
const candidates = (line) =>
  lens(["completions", "--complete", "--", ...line.split(" ")], { env })
    .stdout.split("\n")
    .filter(Boolean);

test.each([
  ["proj", ["projects"]],
  ["search x --ig", ["--ignore-case", "--ignored"]],
  ["search x -p ca", ["cart", "catalog"]],
  ["search x -g ", ["shop"]],
  ["read cat", ["catalog"]],
  ["info cat", ["catalog"]],
  ["read -p cart ca", []],
  ["call list_g", ["list_groups"]],
  ["completions z", ["zsh"]],
])("%j completes to %j", (line, expected) => {
  expect(candidates(line)).toEqual(expected);
});

const DRIVERS = {
  bash: 'eval "$(project-lens completions bash)"; COMP_WORDS=(project-lens files c); COMP_CWORD=2; _project_lens; eval printf "%s\\\\\\n" "${COMPREPLY[@]}"',
  zsh: 'compdef() {}; compadd() { print -rl -- ${(P)2} }; eval "$(project-lens completions zsh)"; words=(project-lens files c); CURRENT=3; _project_lens',
  fish: 'project-lens completions fish | source; complete -C "project-lens files c"',
};

for (const [shell, script] of Object.entries(DRIVERS)) {
  test.skipIf(!Bun.which(shell))(`${shell} offers project names, and runs none of them`, () => {
    const cwd = scratchDir();
    const { stdout } = Bun.spawnSync([Bun.which(shell), "-c", script], {
      cwd,
      env: environment({ env: { ...env, PATH: `${dirname(executable())}:/usr/bin:/bin` } }),
    });
    expect(stdout.toString().trim().split("\n").sort()).toEqual(["c$(>ran) x", "cart", "catalog"]);
    expect(readdirSync(cwd)).toEqual([]);
  });
}
