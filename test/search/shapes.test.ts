import { expect, test } from "bun:test";
import { search } from "../../src/tools/search.ts";
import { openSystem } from "../endpoints/support.ts";

const TOKEN = `ghp_${"a1B2".repeat(9)}`;
const files = `
=== a.go
package a
// defer x.Close()
func f() {
	defer größe.Close()
	if err != nil {
		return 1,
			err
	}
}
=== b.py
log("${TOKEN}")
`;
const find = (system, syntax, query) => system.run(search, { project: "app", format: "text", syntax, query });

test("a hit is the line where a match starts, and comments hold none", async () => {
  await using system = openSystem({ app: files });
  expect((await find(system, "go", "defer $A.Close()")).rows).toEqual([["app", "a.go", 4, "f", "defer größe.Close()"]]);
  expect((await find(system, "Go", "if err != nil { return $$$A }")).rows.map(([, , line]) => line)).toEqual([5]);
});

test("a token is neither shown nor matched", async () => {
  await using system = openSystem({ app: files });
  const { rows } = await find(system, "py", "log($A)");
  expect([rows.length, JSON.stringify(rows).includes(TOKEN)]).toEqual([1, false]);
  expect((await find(system, "python", `log("${TOKEN}")`)).rows).toEqual([]);
});

test("a bad pattern or language is an error, never an empty answer", async () => {
  await using system = openSystem({ app: files });
  await expect(find(system, "go", "foo(")).rejects.toThrow(/does not parse as go.*\$\$\$REST/);
  await expect(find(system, "python", "a; b\nc")).rejects.toThrow(/does not parse/);
  await expect(find(system, "goo", "a")).rejects.toThrow(/Unknown syntax "goo"/);
});
