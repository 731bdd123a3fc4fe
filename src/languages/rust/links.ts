import type { PathUse } from "../shared/links.ts";
import type { Lines } from "../shared/source-text.ts";

const TOKEN =
  /\buse\s[\w\s:{},*#$]*;|\bmod\s+(?:r#)?\w+\s*[;{]|\bextern\s+crate\s+\w+|#\[path\s*=|(?<![\w:>$])\$?[a-z_]\w*(?:::(?:r#)?\w+)+|[{}]/g;

/** `a::{b, c::{self, d as e}}` gives `a::b`, `a::c` and `a::c::d`. */
function leavesOf(tree: string): string[] {
  const leaves: string[] = [];
  const prefixes = [""];
  const tokens = tree.replace(/\sas\s+\w+|\s/g, "").match(/[^{},;]*\{|[^{},;]+|\}/g) ?? [];
  for (const token of tokens) {
    const path = prefixes.at(-1) + token;
    if (token === "}") prefixes.pop();
    else if (token.endsWith("{")) prefixes.push(path.slice(0, -1));
    else leaves.push(path.replace(/::(?:self|\*)$/, ""));
  }
  return leaves;
}

/** A path written inside inline modules, as it would be written at the top of the file. */
function fromFileTop(path: string, inlineModules: string[]): string {
  const segments = path.split("::");
  if (inlineModules.length === 0 || !/^(?:self|super)$/.test(segments[0] ?? "")) return path;
  const inside = [...inlineModules];
  if (segments[0] === "self") segments.shift();
  while (segments[0] === "super" && inside.pop()) segments.shift();
  return (segments[0] === "super" ? segments : ["self", ...inside, ...segments]).join("::");
}

/** Every `mod x;`, every leaf of every `use`, and every path in the code. */
export function rustPaths(code: string, lines: Lines): PathUse[] {
  const uses: PathUse[] = [];
  /** For each open brace, the name of the inline module that it opens, if it does. */
  const braces: (string | undefined)[] = [];
  let declaredFile: string | undefined;
  for (const { 0: token, index } of code.matchAll(TOKEN)) {
    const add = (path: string, more?: Partial<PathUse>): void => {
      const inlineModules = braces.filter((name) => name !== undefined);
      uses.push({ line: lines.lineAt(index), path: fromFileTop(path, inlineModules), ...more });
    };
    const moduleName = /^mod\s+(?:r#)?(\w+)/.exec(token)?.[1];
    if (token === "}") braces.pop();
    else if (token.endsWith("{")) braces.push(moduleName);
    else if (token.startsWith("#")) declaredFile = /"([^"\n]*)"/.exec(lines.text.slice(index, index + 400))?.[1];
    else if (moduleName) add(`self::${moduleName}`, { declares: true, file: declaredFile });
    else if (/^use\s/.test(token)) for (const leaf of leavesOf(token.slice("use".length))) add(leaf);
    else add(token.replace(/^extern\s+crate\s+/, "::"));
    if (moduleName) declaredFile = undefined;
  }
  return uses;
}
