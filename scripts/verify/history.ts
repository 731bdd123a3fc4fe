// Compares `log` with git, and `api` with apidiff and griffe, on real repositories.
//   bun scripts/verify/history.ts log <checkout>...
//   bun scripts/verify/history.ts api <checkout> <tag>...      apidiff, or Python with griffe, must be on the PATH

import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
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
  const { rows, partial = [] } = JSON.parse(output([LENS, "call", "git", request, "--root", checkout], { env }));
  for (const note of partial) if (/^Unfinished|not compared/.test(note)) console.log(`  ${note}`);
  return rows;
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

/**
 * Compares griffe's models of two versions by parameters, annotations, bases and constants' values. As in `griffe check`,
 * a name is followed through imports and base classes. That command itself lists only what breaks a call.
 */
const GRIFFE = String.raw`
import griffe, os, re, sys
name, *roots = sys.argv[1:]
def load(root):
    # griffe skips a folder without this file, though Python imports from it.
    for top in (f"{root}/src/{name}", f"{root}/{name}"):
        for folder, _, files in os.walk(top):
            if any(file.endswith(".py") for file in files): open(folder + "/__init__.py", "a").close()
    return griffe.load(name, search_paths=[root + "/src", root], allow_inspection=False, resolve_aliases=True, resolve_external=False)
def target(member):
    try: return member.final_target if member.is_alias else member
    except Exception: return None
def is_declared(member):
    if member.is_private or member.name in ("__all__", "__slots__"): return False
    if member.is_function: return bool(member.lineno)
    if not member.parent.is_class or "instance-attribute" not in member.labels: return True
    return bool(re.search(rf"^    {member.name}\s*[:=]", member.parent.source, re.M))
def text(expression): return None if expression is None else str(expression)
def shape(member):
    if member.is_class: return [text(base) for base in [*member.bases, *member.keywords.values()]]
    if member.is_function:
        forms = [*(member.overloads or []), member]
        return [([(p.name, p.kind, text(p.annotation), text(p.default)) for p in f.parameters], text(f.returns)) for f in forms]
    if not member.is_attribute: return str(member.value)
    return [text(member.annotation), member.name.isupper() and str(member.value), member.setter and shape(member.setter)]
def modules(module):
    yield module
    for member in module.members.values():
        if not member.is_alias and member.is_module: yield from modules(member)
def row(change, top, path):
    print(change, next(os.path.relpath(top.filepath, root) for root in roots if str(top.filepath).startswith(root + "/")), path)
def compare(old, new, tops, path):
    if shape(old) != shape(new): row("changed", tops[1], path)
    if not (old.is_class and new.is_class): return
    for key in {*old.members, *new.members}:
        was, now = [each if (each := key in side.all_members and target(side.all_members[key])) and is_declared(each) else None for side in (old, new)]
        if was and now: compare(was, now, tops, f"{path}.{key}")
        elif (was and key in old.members) or (now and key in new.members): row("removed" if was else "added", tops[not was], f"{path}.{key}")
def names(package):
    found = {f"{m.path}.{key}": target(member) for m in modules(package) for key, member in m.members.items()}
    return {path: each for path, each in found.items() if each and not each.is_module and is_declared(each)}
was, now = [names(load(root)) for root in roots]
kept = set()
for path, old in was.items():
    if path != old.path: continue
    # What a private module defines is known by the names that its package gives it.
    new = now.get(path) or next((now[other] for other, each in was.items() if each is old and "._" in path and other in now), None)
    if not new: row("removed", old, old.name); continue
    kept.add(new.path)
    compare(old, new, (old, new), new.name)
for path, new in now.items():
    if path == new.path and path not in kept: row("added", new, new.name)`;

function griffeRows(name: string, trees: string[]): string[] {
  return linesOf(output(["python3", "-c", GRIFFE, name, ...trees]));
}

/** When a variable loses its unexported type, apidiff names that type, and we name the variable, which users know. */
function variablesOfType(folder: string, type: string): string[] {
  const declaration = new RegExp(String.raw`^(?:var |\t)([A-Z]\w*) += &?${type}\{`, "gm");
  return [...new Bun.Glob("*.go").scanSync({ cwd: folder, absolute: true })].flatMap((path) =>
    [...readFileSync(path, "utf8").matchAll(declaration)].map(([, name]) => name as string),
  );
}

function apidiffRows(trees: string[]): string[] {
  for (const cwd of trees)
    output(["apidiff", "-m", "-w", `${cwd}.api`, output(["go", "list", "-m"], { cwd }).trim()], { cwd });
  return linesOf(output(["apidiff", "-m", ...trees.map((tree) => `${tree}.api`)])).flatMap((line) => {
    const [, folder = ".", name, what = ""] = /^- (?:\.\/([\w/]+)\.)?([\w.()*]+): (.*)/.exec(line) ?? [];
    const change = /^(?:added|removed)/.exec(what)?.[0] ?? "changed";
    if (!name || /comparable/.test(what)) return [];
    const variables = /^[a-z]\w*$/.test(name) ? variablesOfType(join(trees[0] as string, folder), name) : [];
    return (variables.length > 0 ? variables : [name]).map(
      (each) => `${change} ${folder} ${each.replace(/[()*]/g, "")}`,
    );
  });
}

function checkApi(checkout: string, tags: string[]): boolean {
  const [isGo, name] = [existsSync(join(checkout, "go.mod")), basename(checkout)];
  const trees = tags.map((tag) => join(scratch, tag));
  for (const [at, tag] of tags.entries())
    output(["git", "clone", "--quiet", `--branch=${tag}`, checkout, trees[at] as string]);
  let [agreed, extra, all] = [0, 0, 0];
  for (let at = 1; at < tags.length; at++) {
    const pair = trees.slice(at - 1, at + 1);
    const theirs = new Set(isGo ? apidiffRows(pair) : griffeRows(name, pair));
    // Of a package that came or went, apidiff lists nothing.
    const rows = rowsOf(checkout, { action: "api", revision: `${tags[at - 1]}..${tags[at]}` }).filter(
      ([, file = ""]) =>
        isGo ? pair.every((tree) => existsSync(join(tree, dirname(file)))) : file.includes(`${name}/`),
    );
    const shown = new Map(
      rows.map(([change, file = "", , full, ...texts]) => [
        `${change} ${isGo ? dirname(file) : file.replace(/\.pyi$/, ".py")} ${full}`,
        texts,
      ]),
    );
    const ours = new Set(shown.keys());
    for (const row of ours.difference(theirs))
      console.log(`  extra in ${tags[at]}: ${row}: ${shown.get(row)?.join(" -> ")}`);
    for (const row of theirs.difference(ours)) console.log(`  missed in ${tags[at]}: ${row}`);
    extra += ours.difference(theirs).size;
    agreed += ours.intersection(theirs).size;
    all += ours.union(theirs).size;
  }
  console.log(`${name}: ${agreed} of ${all} rows agree; ${all - agreed - extra} missed, ${extra} extra`);
  return all > 0 && agreed >= all * 0.95;
}

const results =
  mode === "api" ? [checkApi(resolve(words[0] ?? ""), words.slice(1))] : words.map((path) => checkLog(resolve(path)));
rmSync(scratch, { recursive: true });
process.exit(results.length > 0 && results.every(Boolean) ? 0 : 1);
