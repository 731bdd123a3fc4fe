// The calls that read, derived from a repository's files, definitions and history. Nothing is random.
import { basename, dirname } from "node:path";
import { run } from "./build.ts";
import { type Ask, type Call, dataOf } from "./lens.ts";

interface Definition {
  file: string;
  line: number;
  name: string;
}

/** What the calls about one repository ask for. */
export interface Sample {
  path: string;
  project: string;
  functions: Definition[];
  types: Definition[];
  files: string[];
  subjects: string[];
}

const OUTLINE_ROWS = 500;

/** `count` items at even distances. */
function spread<T>(items: T[], count: number): T[] {
  const step = Math.ceil(items.length / count);
  return items.filter((_, at) => at % step === 0);
}

export function shortName({ name }: Definition): string {
  return name.split(/[.:#]/).at(-1) as string;
}

export async function sampleOf(path: string, ask: Ask): Promise<Sample> {
  const project = basename(path);
  const definitions = async (kinds: string[], count: number): Promise<Definition[]> => {
    const found: Definition[] = [];
    for (const kind of kinds) {
      const reply = await ask(["outline", { project, kind, limit: OUTLINE_ROWS }]);
      const { rows } = dataOf<{ rows: [string, number, number, string, string][] }>(reply);
      found.push(...spread(rows, count).map(([file, line, , , name]) => ({ file, line, name })));
    }
    return found;
  };
  const functions = await definitions(["function", "method"], 2);
  const types = await definitions(["class", "interface"], 1);
  const files = [...new Set([...functions, ...types].map(({ file }) => file))].slice(0, 3);
  const subjects = spread(run(["git", "log", "-30", "--no-merges", "--format=%s"], path).trim().split("\n"), 2);
  return { path, project, functions, types, files, subjects };
}

/** One call for each value of a parameter. */
function each(tool: string, args: Call[1], parameter: string, values: unknown[]): Call[] {
  return values.map((value) => [tool, { ...args, [parameter]: value }]);
}

function trace(project: string, { name, file, line }: Definition, directions: string[]): Call[] {
  return each("trace", { project, symbol: name, relative_path: file, line }, "direction", directions);
}

export function projectCalls({ project, functions, types, files, subjects }: Sample): Call[] {
  const [file] = files;
  const folder = file && dirname(file);
  const inFile = { project, relative_path: file };
  const topics = ["overview", "conventions", "complexity", "coverage", "lint", "todos", "guidance"];
  return [
    ["project_info", { name: project }],
    ["find_project", { query: project.slice(0, -1) }],
    ["list_files", { project }],
    ["list_files", { project, depth: 1, hidden: true }],
    ["list_files", { project, path_prefix: folder, glob: "*e*" }],
    ["read_file", { ...inFile, offset: 3, limit: 20 }],
    ["read_file", { ...inFile, max_tokens: 100 }],
    ...each("outline", { project }, "relative_path", [undefined, folder, ...files]),
    ...functions.flatMap((definition) => trace(project, definition, ["callers", "callees", "references"])),
    ...types.flatMap((type) => trace(project, type, ["bases", "interfaces", "subtypes", "implementors"])),
    ...[...functions.slice(0, 1), ...types.slice(0, 1)].flatMap((definition): Call[] => {
      const [{ name, file }, word] = [definition, shortName(definition)];
      return [
        ["read_file", { project, relative_path: file, symbol: name }],
        ["find_symbol", { project, name, body: true }],
        ...each("find_symbol", {}, "name", [word.toUpperCase(), `${word}x`]),
        ["search", { project, query: `\\b${word}\\b`, context_lines: 1, limit: 500 }],
        ["search", { scope: "all", query: `${word}(`, fixed_strings: true, ignore_case: true, exclude: ["test"] }],
        ["trace", { symbol: word, depth: 2, guesses: true }],
        ["impact", { project, symbol: name }],
        ...each("query", { project, query: word }, "mode", ["auto", "exact"]),
        ["query", { project, query: `who calls ${name}`, mode: "graph" }],
      ];
    }),
    ...each("query", { project, query: subjects[0] }, "mode", ["auto", "ranked", "semantic"]),
    ...each("query", { project, query: subjects.at(-1) }, "source", ["code", "docs"]),
    ["query", { query: subjects[0], limit: 3 }],
    ["brief", { project, task: subjects[0], hints: files.slice(0, 1) }],
    ...each("deps", { ...inFile, depth: 2 }, "view", ["imports", "importers", "cluster"]),
    ["deps", { ...inFile, view: "path", to: files.at(-1) }],
    ...each("deps", { project }, "view", ["entry_points", "orphans", "cycles", "projects"]),
    ["impact", inFile],
    ...each("impact", { project }, "revision", [undefined, "HEAD"]),
    ...each("git", { project }, "action", ["status", "log", "diff", "show", "refs"]),
    ...each("git", { ...inFile, limit: 10 }, "action", ["log", "blame"]),
    ["git", { project, action: "diff", staged: true }],
    ["git", { project, action: "diff", revision: "HEAD~3..HEAD", context_lines: 1 }],
    ["git", { ...inFile, action: "show", revision: "HEAD~1" }],
    ...each("insight", { project }, "topic", topics),
    ["insight", { project, topic: "activity", since: "2024-01-01" }],
    ["notes", { project, view: "missing" }],
  ];
}

/** Calls whose answers depend on the files that `editWorktree` changes. */
export function callsAfterEdit({ project, functions, files }: Sample, addedWord: string): Call[] {
  return [
    ["search", { project, query: addedWord }],
    ["find_symbol", { project, name: addedWord }],
    ["query", { project, query: addedWord }],
    ["outline", { project, relative_path: files[0] }],
    ["deps", { project, relative_path: files[0], view: "imports" }],
    ["git", { project, action: "status" }],
    ["impact", { project }],
    ...functions.flatMap((definition): Call[] => [
      ["find_symbol", { project, name: definition.name }],
      ["trace", { project, symbol: definition.name }],
    ]),
  ];
}

export function coldCalls({ project, functions }: Sample): Call[] {
  return functions.slice(0, 1).flatMap((definition): Call[] => [
    ["find_symbol", { project, name: definition.name }],
    ["search", { project, query: `\\b${shortName(definition)}\\b`, limit: 500 }],
  ]);
}

/** Calls of the toolset `workspace`, whose MCP text is binding too. */
export function workspaceCalls({ project, files }: Sample, group: string): Call[] {
  const include = ["branch", "is_clean", "stack", "remote", "ahead_behind", "last_commit"];
  return [
    ...each("map_workspace", {}, "max_depth", [1, "2", 3, 4]),
    ["list_groups", {}],
    ...each("list_projects", { group }, "include", [undefined, [], include, "branch"]),
    ["list_projects", { group: "no-such-group" }],
    ["find_project", { query: project }],
    ...each("project_info", {}, "name", [project, `${project}x`]),
    ...each("search", { group }, "query", ["^MIT License", "(unclosed"]),
    ["search", { query: "no selector" }],
    ["search", { project, query: "a", path_prefix: "no-such-folder" }],
    ["list_files", { project, depth: 1 }],
    ["list_files", { project, no_such_parameter: 1 }],
    ...each("read_file", { project }, "relative_path", [files[0], "no-such-file", "../up", "/top", ".env"]),
    ["refresh_registry", {}],
  ];
}

export function failingCalls({ project, files }: Sample): Call[] {
  const missing = { project, relative_path: "no-such-file" };
  return [
    ...["outline", "deps", "impact", "insight"].map((tool): Call => [tool, missing]),
    ...["find_symbol", "query", "brief", "trace", "git"].map((tool): Call => [tool, {}]),
    ["outline", { project, cursor: "altered" }],
    ["find_symbol", { name: "noSuchSymbolAnywhere" }],
    ["trace", { project, symbol: "noSuchSymbolAnywhere" }],
    ["trace", { project, symbol: "a", direction: "sideways" }],
    ["deps", { project, relative_path: files[0], view: "path" }],
    ["impact", { project, symbol: "a", revision: "HEAD" }],
    ["git", { project, action: "show", revision: "no-such-revision" }],
    ["git", { ...missing, action: "blame" }],
    ["notes", { project, name: "no such note" }],
    ["status", { project: "no-such-project" }],
  ];
}

/** Command lines whose piped output and exit codes are binding. */
export function commandLines({ project, files, functions }: Sample): string[][] {
  const word = functions[0] ? shortName(functions[0]) : project;
  return [
    ["find", project, "--path"],
    ["find", "no-such-project-anywhere"],
    ["map"],
    ["groups"],
    ["projects", "--dirty"],
    ["info", project, "--json"],
    ["files", "-p", project, "--depth", "1"],
    ["search", "-F", `${word}(`, "-p", project, "--glob", files[0] ?? "*"],
    ["symbol", word, "-p", project],
    ["trace", word, "-p", project, "--json"],
    ["git", project, "log", "-n", "3"],
    ["search", "--no-such-flag"],
  ];
}
