import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { connect } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";

const root = makeWorkspace({ app: { "a.py": "def levy(): ...\n" } });
const growthOf = ({ pid }) => /heapGrowthMaxIncrease=([\d.]+)/.exec(readFileSync(`/proc/${pid}/environ`, "utf8"))?.[1];

test.if(process.platform === "linux")(
  "a server restarts in place with a smaller heap, unless the user chose one",
  async () => {
    await using server = await connect(root);
    expect(await server.text("find_symbol", { name: "levy" })).toContain("a.py:1");
    expect(growthOf(server)).toBe("0.33");
    await using chosen = await connect(root, { env: { BUN_JSC_heapGrowthMaxIncrease: "1" } });
    expect(growthOf(chosen)).toBe("1");
  },
);
