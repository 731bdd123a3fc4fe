import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { maskTokens } from "../../src/workspace/masking.ts";
import { KEY_BODY, PRIVATE_KEY, TOKENS } from "../support/projects.ts";

const [BEGIN, , , END] = PRIVATE_KEY.split("\n");

test.each(Object.entries(TOKENS))("masks a %s token wherever it stands", (_kind, token) => {
  for (const [before, after] of [
    ["", ""],
    ['key = "', '";'],
    ["KEY=", "\n"],
    ["Bearer ", ","],
    ['"a\\n', '"'],
    ["?t=", "&x"],
  ]) {
    expect(maskTokens(before + token + after)).toBe(`${before}[REDACTED]${after}`);
  }
});

test.each([
  ["postgres://ada:hunter2@db/x", "postgres://ada:[REDACTED]@db/x"],
  ["redis://:p@ss:w0rd@cache:6379", "redis://:[REDACTED]@cache:6379"],
  [`aws_secret_access_key = ${"wJal/".repeat(8)}`, "aws_secret_access_key = [REDACTED]"],
  [JSON.stringify({ key: PRIVATE_KEY, next: 1 }), '{"key":"[REDACTED]","next":1}'],
  [`${BEGIN}\nabc\n${END}`, "[REDACTED]\n[REDACTED]\n[REDACTED]"],
  [`key: |\n  ${BEGIN}\r\n  ${KEY_BODY}\r\n  ${END}\r\n`, "key: |\n  [REDACTED]\r\n[REDACTED]\r\n[REDACTED]\r\n"],
  [`k = "${BEGIN}\\n" +\n  "${KEY_BODY}\\n" +\n  "${END}";`, 'k = "[REDACTED]\n[REDACTED]\n[REDACTED]";'],
  [`${BEGIN}\n${KEY_BODY}\n\nfunction next() {}`, "[REDACTED]\n[REDACTED]\n\nfunction next() {}"],
])("masks %j", (text, masked) => {
  expect(maskTokens(text)).toBe(masked);
});

test.each([
  "token = x",
  'password = "hunter2"',
  "postgres://ada:${PASSWORD}@db/x",
  "postgres://ada:$PASSWORD@db/x",
  "f'amqp://{user}:{password}@{host}'",
  "mysql://%s:%s@%s",
  "https://ada:<password>@host",
  "http://localhost:8080/@scope/pkg",
  "git@example.com:acme/app.git",
  "task-runner-with-a-very-long-name-0123456789abcdef0123456789abcdef",
  `const begin = "${BEGIN}";\nif (pem.startsWith(begin)) strip(pem);\nconst end = "${END}";`,
  `BEGIN = "${BEGIN}"\nEND = "${END}"`,
  `-----BEGIN CERTIFICATE-----\n${KEY_BODY}\n-----END CERTIFICATE-----`,
])("leaves %j alone", (text) => {
  expect(maskTokens(text)).toBe(text);
});

test("keeps the line count, leaks no token and changes nothing the second time", async () => {
  const piece = fc.oneof(
    fc.constantFrom(...Object.values(TOKENS), PRIVATE_KEY, BEGIN, END, "a://u:p@h", "\n"),
    fc.string({ maxLength: 8 }),
  );
  await fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const text = pieces.join(" ");
      const masked = maskTokens(text);
      expect(masked.split("\n").length).toBe(text.split("\n").length);
      for (const secret of [...Object.values(TOKENS), KEY_BODY]) expect(masked).not.toContain(secret);
      expect(maskTokens(masked)).toBe(masked);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each(["eyJ", "eyJaaaaaaaa-", "://a:", "sk-", BEGIN, `${BEGIN}\n `, "a://b:c@"])(
  "ends on a megabyte of %j",
  (unit) => {
    expect(maskTokens(`${TOKENS.aws} ${unit.repeat(1_000_000 / unit.length)}`)).toStartWith("[REDACTED] ");
  },
);
