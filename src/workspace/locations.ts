import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { expandUserPath } from "../base/paths.ts";

export type Environment = Record<string, string | undefined>;

const APP = "project-lens";

function chosen(value: string | undefined): string | undefined {
  return value ? resolve(expandUserPath(value)) : undefined;
}

/** The XDG specification has a relative path ignored, which also keeps the current directory out of it. */
function absoluteOnly(value: string | undefined): string | undefined {
  return value && isAbsolute(value) ? value : undefined;
}

export function configFilePath(env: Environment): string {
  const home = absoluteOnly(env.XDG_CONFIG_HOME) ?? join(homedir(), ".config");
  return chosen(env.PROJECTS_MCP_CONFIG) ?? join(home, "projects-mcp", "config.json");
}

export function cacheDirectory(env: Environment): string {
  return chosen(env.PROJECT_LENS_CACHE_DIR) ?? usualPlace(env, "cache");
}

export function dataDirectory(env: Environment): string {
  return chosen(env.PROJECT_LENS_DATA_DIR) ?? usualPlace(env, "data");
}

function usualPlace(env: Environment, kind: "cache" | "data"): string {
  const xdg = absoluteOnly(kind === "cache" ? env.XDG_CACHE_HOME : env.XDG_DATA_HOME);
  if (xdg) return join(xdg, APP);
  switch (process.platform) {
    case "win32":
      return join(absoluteOnly(env.LOCALAPPDATA) ?? join(homedir(), "AppData", "Local"), APP, kind);
    case "darwin":
      return join(homedir(), "Library", kind === "cache" ? "Caches" : "Application Support", APP);
    default:
      return join(homedir(), kind === "cache" ? ".cache" : ".local/share", APP);
  }
}
