import { readdirSync } from "node:fs";
import { join } from "node:path";
import { call, connect, lens } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";
import { scratchDir } from "../support/scratch.ts";

/** A workspace with a data directory of its own, and ways to reach its notes. The default project is `app`. */
export function notesIn(projects = { app: { "src/a.py": "def a(): pass\n" } }, options = {}) {
  const root = makeWorkspace(projects);
  const data = scratchDir();
  const env = { PROJECT_LENS_DATA_DIR: data, PROJECT_LENS_ALLOW_NOTES: "1" };
  const run = (args, more = {}) =>
    lens(["notes", "--root", root, ...args], { ...options, ...more, env: { ...env, ...more.env } });
  return {
    root,
    data,
    env,
    run,
    read: (args) => call(root, "notes", { project: "app", ...args }, { ...options, env }),
    save: (args) => call(root, "save_note", { project: "app", kind: "memory", ...args }, { ...options, env }),
    serve: (more) => connect(root, { ...options, env, ...more }),
    /** A path in the first notebook. */
    file: (...path) =>
      join(
        data,
        "notes",
        readdirSync(join(data, "notes")).find((name) => name !== "lock"),
        ...path,
      ),
  };
}

export const namesOf = ({ rows }) => rows.map((row) => row[2]);
