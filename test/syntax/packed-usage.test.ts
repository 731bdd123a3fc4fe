import { expect, test } from "bun:test";
import { extractUsage } from "../../src/syntax/usage/extract.ts";
import { loadUsage, packUsage } from "../../src/syntax/usage/packed.ts";

test("a packed usage gives back every expression, and finds each by its first operand", async () => {
  const usage = await extractUsage("a.ts", await Bun.file(import.meta.path).text(), {});
  const { exprs } = loadUsage(JSON.parse(JSON.stringify(packUsage(usage))));
  expect(usage.exprs.length).toBeGreaterThan(50);
  expect([...exprs.entries()]).toEqual([...usage.exprs.entries()]);
  for (const [op, operand] of usage.exprs.filter((expr) => !Array.isArray(expr[1]))) {
    const same = [...usage.exprs.keys()].filter((id) => usage.exprs[id][0] === op && usage.exprs[id][1] === operand);
    expect(exprs.find(op, operand)).toEqual(same);
  }
  expect([exprs.at(-1), exprs.at(exprs.length), exprs.find("name", "absent")]).toEqual([undefined, undefined, []]);
});
