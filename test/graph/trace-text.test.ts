import { expect, test } from "bun:test";
import { connect } from "../support/lens.ts";
import { writeProjects } from "./in-process.ts";

test("the callers of an interface's method come with the direct calls of its implementations", async () => {
  const source = `interface Codec { void read(); }
class Plain implements Codec { public void read() {} }
class Use {
  void a(Codec codec) { codec.read(); }
  void b() { new Plain().read(); }
}`;
  await using client = await connect(writeProjects({ app: { "Use.java": source } }));
  expect(await client.text("trace", { symbol: "Codec.read" })).toMatch(/ 4 Use\.a: .*\n.*directly at Use\.java:5\.$/);
});

test("the text has each of a few namesakes' callers, and names a few guesses", async () => {
  const source =
    "class A:\n    def go(self): pass\nclass B:\n    def go(self): pass\nA().go()\nB().go()\ndef f(x): x.go()\n";
  await using client = await connect(writeProjects({ app: { "a.py": source } }));
  expect(await client.text("trace", { symbol: "go" })).toMatch(/method A\.go\n.*\n.* 5 .*\n.*method B\.go\n.*\n.* 6 /);
  expect(await client.text("trace", { symbol: "A.go" })).toMatch(/1 more line by name only\]\n.*a\.py\n 7 f \[name\]/);
});
