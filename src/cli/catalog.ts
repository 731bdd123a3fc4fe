import type { Command } from "./command.ts";

export interface CommandEntry {
  summary: string;
  load(): Promise<{ command: Command }>;
}

/** Every command, in the order of the help. Only the one that runs is loaded. */
export const COMMANDS: Record<string, CommandEntry> = {
  mcp: { summary: "Serve the tools to an MCP client", load: () => import("./commands/mcp.ts") },
  find: { summary: "Find a project by rough name", load: () => import("./commands/find.ts") },
  search: { summary: "Search files with a regex", load: () => import("./commands/search.ts") },
  map: { summary: "Show every project, by group", load: () => import("./commands/map.ts") },
  groups: { summary: "List the groups", load: () => import("./commands/groups.ts") },
  projects: { summary: "List projects, or those with unfinished work", load: () => import("./commands/projects.ts") },
  info: { summary: "Describe one project", load: () => import("./commands/info.ts") },
  files: { summary: "List a project's files", load: () => import("./commands/files.ts") },
  read: { summary: "Print a file, or part of one", load: () => import("./commands/read.ts") },
  outline: { summary: "List a file's definitions, or map a folder", load: () => import("./commands/outline.ts") },
  symbol: { summary: "Find where a symbol is defined", load: () => import("./commands/symbol.ts") },
  query: { summary: "Ask how something works", load: () => import("./commands/query.ts") },
  brief: { summary: "Gather what is needed to start a task", load: () => import("./commands/brief.ts") },
  git: { summary: "Show status, log, diff, blame or refs", load: () => import("./commands/git.ts") },
  trace: { summary: "Follow a symbol's callers, callees or hierarchy", load: () => import("./commands/trace.ts") },
  deps: {
    summary: "Show what imports what, or which projects require which",
    load: () => import("./commands/deps.ts"),
  },
  impact: { summary: "Show what a change affects, and the tests to run", load: () => import("./commands/impact.ts") },
  endpoints: {
    summary: "Show who serves and who calls routes, RPCs and topics",
    load: () => import("./commands/endpoints.ts"),
  },
  notes: { summary: "Read, save, import and export notes", load: () => import("./commands/notes.ts") },
  insight: { summary: "Show a project at a glance, or one topic", load: () => import("./commands/insight.ts") },
  status: { summary: "Show engines, limits and indexes", load: () => import("./commands/status.ts") },
  serve: { summary: "Explore the workspace in a browser", load: () => import("./commands/serve.ts") },
  call: { summary: "Run any tool and print its data as JSON", load: () => import("./commands/call.ts") },
  index: { summary: "Build indexes ahead of use", load: () => import("./commands/index.ts") },
  watch: { summary: "Keep indexes built as files change", load: () => import("./commands/watch.ts") },
  cache: { summary: "Show, prune or clear the indexes", load: () => import("./commands/cache.ts") },
  model: { summary: "Manage the embedding model of semantic search", load: () => import("./commands/model.ts") },
  init: { summary: "Find your repositories and write the config", load: () => import("./commands/init.ts") },
  setup: { summary: "Register the server with your MCP clients", load: () => import("./commands/setup.ts") },
  doctor: { summary: "Check everything that the server depends on", load: () => import("./commands/doctor.ts") },
  update: { summary: "Replace this executable with the latest release", load: () => import("./commands/update.ts") },
  completions: { summary: "Print a shell completion script", load: () => import("./commands/completions.ts") },
};
