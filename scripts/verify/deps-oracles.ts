// What each language's own tools say that a repository's files import. An edge is `from -> to`, relative to it.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative } from "node:path";

export interface Oracle {
  name: string;
  files: RegExp;
  /** Also returns the files that it looked at, since a build may leave some out. */
  edges(repository: string, files: string[]): { read: string[]; edges: string[] };
  /** What it calls a file in an edge, when that is not its path. */
  unit?(path: string): string;
}

function output(command: string[], cwd: string, stdin = ""): string {
  const env = { ...process.env, GOPROXY: "off", GOTOOLCHAIN: "local", GOFLAGS: "-mod=readonly", GOWORK: "off" };
  const result = Bun.spawnSync(command, { cwd, env, stdin: Buffer.from(stdin) });
  if (!result.success) throw new Error(`${command[0]} failed: ${result.stderr}`);
  return result.stdout.toString();
}

/** TYPESCRIPT names the folder of a `typescript` package that has the JavaScript API (version 5). */
const typescript: Oracle = {
  name: "tsc",
  files: /\.[cm]?[jt]sx?$/,
  edges(repository, files) {
    const ts = createRequire(import.meta.url)(process.env.TYPESCRIPT ?? "typescript");
    const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {}, readDirectory: () => [] };
    const configs = new Map<string, object>();
    const optionsFor = (config = ""): object =>
      configs.getOrInsertComputed(config, () => ({
        ...(config ? ts.getParsedCommandLineOfConfigFile(config, {}, host)?.options : {}),
        module: ts.ModuleKind.Preserve,
        moduleResolution: ts.ModuleResolutionKind.Bundler,
        allowJs: true,
        resolveJsonModule: true,
      }));
    const edges = files.flatMap((file) => {
      const absolute = join(repository, file);
      const options = optionsFor(ts.findConfigFile(dirname(absolute), ts.sys.fileExists));
      const { importedFiles } = ts.preProcessFile(readFileSync(absolute, "utf8"), true, true);
      return importedFiles.flatMap(({ fileName }: { fileName: string }) => {
        const target = ts.resolveModuleName(fileName, absolute, options, ts.sys).resolvedModule?.resolvedFileName;
        return target && !target.includes("node_modules") ? [`${file} -> ${relative(repository, target)}`] : [];
      });
    });
    return { read: files, edges };
  },
};

/** `go list` speaks of packages, so both ends of an edge are folders. */
const go: Oracle = {
  name: "go list",
  files: /\.go$/,
  unit: dirname,
  edges(repository) {
    const fields = "Dir,ImportPath,GoFiles,TestGoFiles,XTestGoFiles,Imports,TestImports,XTestImports";
    const stream = output(["go", "list", "-e", `-json=${fields}`, "./..."], repository);
    const packages = JSON.parse(`[${stream.replace(/^\}\n\{/gm, "},{")}]`);
    const folderOf = new Map(packages.map(({ ImportPath, Dir }) => [ImportPath, relative(repository, Dir) || "."]));
    const all = (found, suffix: string): string[] =>
      ["", "Test", "XTest"].flatMap((kind) => found[kind + suffix] ?? []);
    return {
      read: packages.flatMap((found) =>
        all(found, "GoFiles").map((file) => relative(repository, join(found.Dir, file))),
      ),
      edges: packages.flatMap((found) =>
        all(found, "Imports")
          .filter((path) => folderOf.has(path))
          .map((path) => `${folderOf.get(found.ImportPath)} -> ${folderOf.get(path)}`),
      ),
    };
  },
};

/** Uses Python's parser and path finder, and runs none of the repository's code. */
const PYTHON_ORACLE = `
import ast, os, sys
from importlib.machinery import PathFinder

def find(dotted, path):
    origin = None
    for part in filter(None, dotted.split(".")):
        spec = path and PathFinder._get_spec(part, path)
        if not spec or not (spec.origin or spec.submodule_search_locations): return None
        origin, path = spec.origin, list(spec.submodule_search_locations or [])
    return origin or (not dotted and os.path.join(path[0], "__init__.py"))

for file in sys.stdin.read().split("\\n"):
    try: tree = ast.parse(open(file, "rb").read())
    except SyntaxError: continue
    print(file)
    folder = top = os.path.dirname(os.path.abspath(file))
    while os.path.exists(os.path.join(top, "__init__.py")): top = os.path.dirname(top)
    installed = [os.path.abspath("src"), os.getcwd()]
    roots = installed if file.startswith("src/") else [top] + installed
    for node in ast.walk(tree):
        if isinstance(node, ast.Import): targets = [find(alias.name, roots) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            path = [os.path.normpath(os.path.join(folder, *[".."] * (node.level - 1)))] if node.level else roots
            module = node.module or ""
            targets = [find(module + "." + alias.name, path) or find(module, path) for alias in node.names]
        else: continue
        for target in targets:
            if target and os.path.exists(target): print(file, "->", os.path.relpath(target))
`;

const python: Oracle = {
  name: "python",
  files: /\.py$/,
  edges(repository, files) {
    const lines = output(["python3", "-I", "-c", PYTHON_ORACLE], repository, files.join("\n")).split("\n");
    return {
      read: lines.filter((line) => !line.includes(" -> ")),
      edges: lines.filter((line) => line.includes(" -> ")),
    };
  },
};

export const ORACLES = [typescript, go, python];
