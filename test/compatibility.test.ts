// The rules of scripts/verify/compat. Rules that passed everything would hide a broken release.
import { expect, test } from "bun:test";
import { compareReplies, compareSchemas, verdictOf } from "../scripts/verify/compatibility/compare.ts";

const name = { type: "string" };
const depth = { type: "integer", maximum: 5, default: 1 };
const view = { type: "string", enum: ["a", "b"] };
const tool = (properties = {}, required = ["name"]) => ({ properties: { name, depth, view, ...properties }, required });

test.each([
  ["a reworded description", tool({ name: { ...name, description: "New" } }), "equal"],
  ["a new optional parameter", tool({ more: name }), "compatible"],
  ["a new choice", tool({ view: { ...view, enum: ["a", "b", "c"] } }), "compatible"],
  ["a wider range", tool({ depth: { ...depth, maximum: 9 } }), "compatible"],
  ["a removed tool", undefined, "broken"],
  ["a removed parameter", tool({ depth: undefined }), "broken"],
  ["a retyped parameter", tool({ name: { type: "integer" } }), "broken"],
  ["a newly required parameter", tool({}, ["name", "view"]), "broken"],
  ["a removed choice", tool({ view: { ...view, enum: ["a"] } }), "broken"],
  ["a narrower range", tool({ depth: { ...depth, maximum: 3 } }), "broken"],
  ["another default", tool({ depth: { ...depth, default: 2 } }), "broken"],
])("a schema with %s", (_, after, verdict) => {
  expect(verdictOf(compareSchemas(tool(), after, "tool"))).toBe(verdict);
});

const list = { fields: ["file", "line"], rows: [["a.py", 1]], total: 1 };

test.each([
  ["the same data", { ...list }, "equal"],
  ["a new key", { hint: "x", ...list }, "compatible"],
  ["a new last column", { ...list, fields: ["file", "line", "end"], rows: [["a.py", 1, 2]] }, "compatible"],
  ["another value", { ...list, rows: [["a.py", 2]] }, "different data"],
  ["a lost row", { ...list, rows: [] }, "different data"],
  ["a new omission", { ...list, partial: ["A file was skipped."] }, "different data"],
  ["a removed key", { fields: list.fields, rows: list.rows }, "broken"],
  ["a retyped key", { ...list, total: "1" }, "broken"],
  ["a retyped column", { ...list, rows: [["a.py", "1"]] }, "broken"],
  ["a renamed column", { ...list, fields: ["path", "line"] }, "broken"],
])("a reply with %s", (_, data, verdict) => {
  expect(verdictOf(compareReplies({ data: list }, { data }))).toBe(verdict);
});

test("a call that now fails is broken, and one that now works is left for a person to judge", () => {
  expect(verdictOf(compareReplies({ data: list }, { error: "No." }))).toBe("broken");
  expect(verdictOf(compareReplies({ error: "No." }, { data: list }))).toBe("different data");
});
