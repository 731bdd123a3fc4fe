import type { Wording } from "../tools/framework/wording.ts";
import { COMMANDS } from "./catalog.ts";

/** The tools whose command has another name. */
const COMMAND_OF: Record<string, string> = {
  map_workspace: "map",
  list_groups: "groups",
  list_projects: "projects",
  find_project: "find",
  project_info: "info",
  read_file: "read",
  list_files: "files",
  find_symbol: "symbol",
  save_note: "notes",
};

export const flagOf = (parameter: string): string => parameter.replaceAll("_", "-");

/** Advice in terms of commands and flags. */
export const COMMAND_LINE: Wording = {
  tool(name) {
    const command = COMMAND_OF[name] ?? name;
    return `project-lens ${Object.hasOwn(COMMANDS, command) ? command : `call ${name}`}`;
  },
  parameter(name, value) {
    const flag = `--${flagOf(name)}`;
    if (value === undefined || value === "true") return flag;
    return value === "false" ? `${flag}=false` : `${flag} ${value}`;
  },
};
