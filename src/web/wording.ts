import type { Wording } from "../tools/framework/wording.ts";

/** The page sends this header. A program that calls the routes does not, and gets the tools' own names. */
export const WORDING_HEADER = "lens-wording";

/** The control that does what a tool does. */
const TOOL_CONTROLS: Record<string, string> = {
  find_project: "the project filter",
  list_projects: "the home page",
  list_groups: "the home page",
  list_files: "the file tree",
  read_file: "the reader",
  outline: "the Symbols panel",
  find_symbol: "Ranked search",
  search: "Regex search",
  trace: "References search",
  status: "the Index page",
};

/** The control that sets a parameter, by `name value` or by name alone. */
const PARAMETER_CONTROLS: Record<string, string> = {
  query: "the search box",
  project: "the In menu",
  group: "the In menu",
  path_prefix: "the Folder field",
  relative_path: "a folder or file",
  "fixed_strings true": "the Literal box",
  "format files": "a search of their folder",
  "format count": "a narrower search",
  "hidden true": "the Dot-files box",
  "ignored true": "the Ignored box",
};

/** Advice in terms of the explorer's controls. */
export const EXPLORER: Wording = {
  tool: (name) => TOOL_CONTROLS[name],
  parameter: (name, value) => PARAMETER_CONTROLS[`${name} ${value}`] ?? PARAMETER_CONTROLS[name],
};
