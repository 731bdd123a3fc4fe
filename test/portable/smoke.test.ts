// One pass through every embedded part, with fixtures that any operating system can make.
import { expect, test } from "bun:test";
import { join } from "node:path";
import { connect } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";

test.each(["", "wasm"])(
  "the executable maps, searches, parses and reads git (PROJECT_LENS_RG=%s)",
  async (PROJECT_LENS_RG) => {
    const root = makeWorkspace({ "shop/app": { "src/a.py": "def greet():\n    pass\n", ".env": "greet" } });
    await using server = await connect(root, { env: { PROJECT_LENS_RG, PROJECT_LENS_DATA_DIR: scratchDir() } });
    const isClean = async () => (await server.json("project_info", { name: join(root, "shop/app/src") })).vcs.is_clean;
    expect((await server.json("search", { query: "greet", scope: "all", hidden: true })).results).toEqual([
      { project: "app", file: "src/a.py", lines: [[1, "def greet():"]] },
    ]);
    expect(await server.text("find_symbol", { name: "greet" })).toContain("src/a.py");
    expect(await isClean()).toBe(true);
    writeFiles(root, { "shop/app/src/a.py": "def other():\n    pass\n" });
    expect(await isClean()).toBe(false);
    expect(await server.text("outline", { project: "app", relative_path: "src/a.py" })).toContain("other");
  },
);
