// Compares `log` with git, and `api` with apidiff and griffe, on real repositories.
//   bun scripts/verify/history.ts log <checkout>...
//   bun scripts/verify/history.ts api <checkout> <tag>...      apidiff, or Python with griffe, must be on the PATH

import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { isCodeFile } from "../../src/syntax/file-role.ts";
import { LENS, output } from "../bench/harness.ts";

const [mode, ...words] = process.argv.slice(2);
const scratch = mkdtempSync(join(tmpdir(), "lens-history-"));
const config = join(scratch, "config.json");
writeFileSync(config, JSON.stringify({ limits: { call_ms: 600_000 } }));
const env = { HOME: scratch, PROJECTS_MCP_CONFIG: config };
const linesOf = (text: string): string[] => text.match(/.+/g) ?? [];

function rowsOf(checkout: string, args: Record<string, unknown>): string[][] {
  const request = JSON.stringify({ project: checkout, max_tokens: 1e9, ...args });
  return JSON.parse(output([LENS, "call", "git", request, "--root", checkout], { env })).rows;
}

function checkLog(checkout: string): boolean {
  const git = (...args: string[]): string[] => linesOf(output(["git", ...args], { cwd: checkout }));
  const author = (git("shortlog", "-sn", "HEAD")[2] as string).split(/\s/).at(-1) as string;
  const renamed = git("log", "--diff-filter=R", "--name-only", "--format=").filter(
    (path) => isCodeFile(path) && existsSync(join(checkout, path)),
  );
  const files = [...new Set(renamed)].filter((_, at, all) => at % Math.ceil(all.length / 5) === 0);
  const cases: [Record<string, unknown>, string[]][] = [
    ...["fix.*(leak|race)", "^revert"].map((query) => [{ query }, ["-i", "-E", `--grep=${query}`]]),
    [{ author }, ["-i", "-F", `--author=${author}`]],
    ...["deprecated", "TODO("].map((changed) => [{ changed }, [`-S${changed}`]]),
    ...files.map((path) => [{ relative_path: path, follow: true }, ["--follow", "--", path]]),
  ] as never;
  const wrong = cases.filter(([args, flags]) => {
    const [ours, theirs] = [
      rowsOf(checkout, { action: "log", ...args }).map(([sha]) => sha),
      git("log", "--format=%H", ...flags),
    ];
    if (!Bun.deepEquals(ours, theirs))
      console.log(`  ${flags.join(" ")}: ${ours.length} commits, git has ${theirs.length}`);
    return !Bun.deepEquals(ours, theirs);
  });
  console.log(`${basename(checkout)}: ${cases.length - wrong.length} of ${cases.length} logs equal git's`);
  return wrong.length === 0;
}

/** The public definitions of a package, each with its parameters, annotations, bases or constant value. */
const GRIFFE = `
import griffe, json, os, sys
name, root = sys.argv[1:]
found = {}
def visit(parent):
    for member in (parent.all_members if parent.is_class else parent.members).values():
        is_inherited = member.inherited
        path = member.path[len(parent.module.path) + 1:]
        member = member.final_target if is_inherited else member
        if member.is_alias or (member.is_private and not member.is_module) or member.name in ("__all__", "__slots__"): continue
        if member.is_attribute and "instance-attribute" in member.labels and "class-attribute" not in member.labels and member.value is not None: continue
        if member.is_function: shape = [[p.name, str(p.kind), repr(p.annotation and str(p.annotation)), repr(p.default and str(p.default))] for f in [*(member.overloads or []), member] for p in f.parameters] + [repr(member.returns and str(member.returns))]
        elif member.is_class: shape = [str(base) for base in member.bases]
        elif member.is_attribute: shape = [str(member.annotation), str(member.value) if member.name.isupper() else ""]
        if not member.is_module: found[os.path.relpath(parent.filepath, root) + " " + path] = {"shape": shape, "isInherited": is_inherited}
        if not is_inherited and (member.is_module or member.is_class): visit(member)
visit(griffe.load(name, search_paths=[root + "/src", root], allow_inspection=False))
print(json.dumps(found))`;

function griffeRows(name: string, trees: string[]): string[] {
  const [was, is] = trees.map((tree) => JSON.parse(output(["python3", "-c", GRIFFE, name, tree])));
  const changeOf = (key: string): string =>
    !was[key] ? "added" : !is[key] ? "removed" : Bun.deepEquals(was[key].shape, is[key].shape) ? "" : "changed";
  const isWithOwner = (key: string): boolean =>
    changeOf(key) !== "changed" && / .*\./.test(key) && changeOf(key.replace(/\.\w+$/, "")) === changeOf(key);
  return Object.keys({ ...was, ...is })
    .filter(
      (key) => changeOf(key) && !isWithOwner(key) && [was[key], is[key]].some((side) => side?.isInherited === false),
    )
    .map((key) => `${changeOf(key)} ${key}`);
}

function apidiffRows(trees: string[]): string[] {
  for (const cwd of trees)
    output(["apidiff", "-m", "-w", `${cwd}.api`, output(["go", "list", "-m"], { cwd }).trim()], { cwd });
  return linesOf(output(["apidiff", "-m", ...trees.map((tree) => `${tree}.api`)])).flatMap((line) => {
    const [, folder = ".", name, what = ""] = /^- (?:\.\/([\w/]+)\.)?([\w.()*]+): (.*)/.exec(line) ?? [];
    const change = /^(?:added|removed)/.exec(what)?.[0] ?? "changed";
    return name && !/comparable/.test(what) ? [`${change} ${folder} ${name.replace(/[()*]/g, "")}`] : [];
  });
}

function checkApi(checkout: string, tags: string[]): boolean {
  const [isGo, name] = [existsSync(join(checkout, "go.mod")), basename(checkout)];
  const trees = tags.map((tag) => join(scratch, tag));
  for (const [at, tag] of tags.entries())
    output(["git", "clone", "--quiet", `--branch=${tag}`, checkout, trees[at] as string]);
  let [agreed, all] = [0, 0];
  for (let at = 1; at < tags.length; at++) {
    const pair = trees.slice(at - 1, at + 1);
    const theirs = new Set(isGo ? apidiffRows(pair) : griffeRows(name, pair));
    // Of a package that came or went, apidiff lists nothing.
    const rows = rowsOf(checkout, { action: "api", revision: `${tags[at - 1]}..${tags[at]}` }).filter(
      ([, file = ""]) =>
        isGo ? pair.every((tree) => existsSync(join(tree, dirname(file)))) : file.includes(`${name}/`),
    );
    const ours = new Set(rows.map(([change, file = "", , full]) => `${change} ${isGo ? dirname(file) : file} ${full}`));
    for (const row of ours.symmetricDifference(theirs))
      console.log(`  only ${ours.has(row) ? "ours" : "theirs"}: ${row}`);
    agreed += ours.intersection(theirs).size;
    all += ours.union(theirs).size;
  }
  console.log(`${name}: ${agreed} of ${all} rows agree`);
  return all > 0 && agreed >= all * 0.95;
}

const results =
  mode === "api" ? [checkApi(resolve(words[0] ?? ""), words.slice(1))] : words.map((path) => checkLog(resolve(path)));
rmSync(scratch, { recursive: true });
process.exit(results.length > 0 && results.every(Boolean) ? 0 : 1);
