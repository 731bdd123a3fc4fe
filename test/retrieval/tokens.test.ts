import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { estimateTokens } from "../../src/base/tokens.ts";
import { connect } from "../support/lens.ts";
import { scratchDir } from "../support/scratch.ts";

const ratioOf = (text) => estimateTokens(text) / countTokens(text, { disallowedSpecial: new Set() });
const noise = Buffer.concat(Array.from({ length: 40 }, (_, n) => Bun.SHA256.hash(String(n))));

test("the estimate is within 15% of o200k on nearly every file of this project's source", () => {
  const cwd = join(import.meta.dir, "../../src");
  const texts = [...new Bun.Glob("**/*.{ts,tsx}").scanSync({ cwd })].map((path) =>
    readFileSync(join(cwd, path), "utf8"),
  );
  const ratios = texts.filter(({ length }) => length > 1000).map(ratioOf);
  expect(ratios.filter((ratio) => Math.abs(ratio - 1) <= 0.15).length / ratios.length).toBeGreaterThan(0.97);
});

test.each(
  Object.entries({
    "emoji before letters": "😀a🧿x🫠y".repeat(50),
    "joined emoji": "👨‍👩‍👧 ok\n".repeat(50),
    "arrows before letters": "→a".repeat(100),
    "a drawn tree": "├── a\n│   └── b\n".repeat(50),
    base64: noise.toString("base64").replace(/.{64}/g, "$&\n"),
    hashes: noise.toString("hex").replace(/.{40}/g, "$&\n"),
    punctuation: [...noise].map((byte) => "!@#$%^&*()[]{};:<>?/|"[byte % 21]).join(""),
    "rare ideographs": [...noise].map((byte, at) => String.fromCodePoint(0x3400 + byte * 7 + at)).join(""),
    Chinese: "// 验证用户登录状态，如果会话已经过期则返回错误。\n".repeat(20),
    Korean: "// 사용자 비밀번호를 확인하고 세션을 만든다.\n".repeat(20),
    Russian: "// Проверяет пароль пользователя и создаёт сессию.\n".repeat(20),
  }),
)("it does not fall far short on %s, which would overrun a page", (_, text) => {
  expect(ratioOf(text)).toBeWithin(0.85, 1.7);
});

test("the default tools and the instructions cost at most 3,900 tokens", async () => {
  await using server = await connect(scratchDir());
  const { tools } = await server.client.listTools();
  expect(countTokens(JSON.stringify(tools) + server.client.getInstructions())).toBeLessThanOrEqual(3900);
});
