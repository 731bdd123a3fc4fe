import { join } from "node:path";
import { makeRepo } from "./git.ts";
import { scratchDir } from "./scratch.ts";

/** A root with a real repository at each key of `{key: files}`, and `loose` files between them. */
export function makeWorkspace(projects, loose = {}) {
  const root = scratchDir(loose);
  for (const [key, files] of Object.entries(projects)) makeRepo(join(root, key), files);
  return root;
}

/** Fake tokens, put together here so that no scanner takes this file for a leak. */
export const TOKENS = {
  aws: `AKIA${"Q7ZX".repeat(4)}`,
  github: `ghp_${"a1B2".repeat(9)}`,
  slack: `xoxb-${"1234567890-".repeat(2)}abcdEFGH`,
  google: `AIza${"Sy0_-".repeat(7)}`,
  openai: `sk-proj-${"Ab3_".repeat(12)}`,
  anthropic: `sk-ant-api03-${"Zy9-".repeat(20)}AA`,
  jwt: ["eyJhbGciOiJIUzI1NiJ9", "eyJzdWIiOiIxMjM0In0", "c2lnbmF0dXJlLWJ5dGVz"].join("."),
};

export const KEY_BODY = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj";
export const PRIVATE_KEY = ["BEGIN", "END"]
  .map((edge) => `-----${edge} RSA PRIVATE KEY-----`)
  .join(`\n${KEY_BODY}\nshortTail==\n`);

export function makeFifo(path) {
  if (!Bun.spawnSync(["mkfifo", path]).success) throw new Error("mkfifo failed");
}
