import { expect, test } from "bun:test";
import { Language } from "web-tree-sitter";
import { unpackAsset } from "../../src/base/embedded.ts";
import { LANGUAGES } from "../../src/languages/index.ts";
import { splitGrammar } from "../../src/syntax/grammar-wasm.ts";
import { load } from "../../src/syntax/parser.ts";

test("each grammar that is loaded in two parts is the one that loads whole", async () => {
  const { Instance } = WebAssembly;
  for (const { grammar } of LANGUAGES.filter((language) => language.grammar)) {
    const bytes = unpackAsset(grammar.wasm);
    const { wasm } = await load(grammar);
    const whole = await Language.load(bytes);
    expect([wasm.types, wasm.fields, wasm.stateCount]).toEqual([whole.types, whole.fields, whole.stateCount]);
    expect(splitGrammar(bytes).code.length).toBeLessThan(bytes.length / 2);
  }
  expect(WebAssembly.Instance).toBe(Instance);
});
