import { expect, test } from "bun:test";
import { query } from "../../src/tools/query.ts";
import { openSystem } from "../endpoints/support.ts";

test("the best row loses many lines or none", async () => {
  const lost = [];
  const sizes = Array.from({ length: 12 }, (_, at) => 30 + at * 2);
  const body = (size) => Array.from({ length: size }, (_, at) => `    total = total + price(item_${at})\n`).join("");
  await using system = openSystem({
    app: sizes.map((size) => `=== n${size}/a.py\ndef settle_invoice(total):\n${body(size)}`).join(""),
  });
  for (const size of sizes) {
    const { rows } = await system.run(query, { project: "app", path_prefix: `n${size}`, query: "settle an invoice" });
    lost.push(size - (rows[0][3] - rows[0][2]));
  }
  expect([lost[0], lost.at(-1) > 0]).toEqual([0, true]);
  expect(lost.filter((lines) => lines > 0 && lines < 5)).toEqual([]);
});
