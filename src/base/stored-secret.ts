import { linkSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { errorCode, LensError, reasonOf } from "./errors.ts";
import { makePrivateDirectory, readHead, tryLstat } from "./files.ts";

const SECRET = /^[\w-]{32,}$/;

/** A random secret kept in a private file, made on first use. Processes that race to make it end with the same one. */
export function storedSecret(directory: string, name: string): string {
  const path = join(directory, name);
  let secret: string;
  try {
    if (!tryLstat(path)) createSecret(directory, path);
    secret = readHead(path, 256).toString().trim();
  } catch (error) {
    throw new LensError(
      `Cannot keep a secret in ${directory} (${reasonOf(error)}); set PROJECT_LENS_DATA_DIR to a folder of yours.`,
    );
  }
  if (!SECRET.test(secret)) throw new LensError(`${path} is damaged; delete it, and a new one is made.`);
  return secret;
}

function createSecret(directory: string, path: string): void {
  makePrivateDirectory(directory);
  const draft = `${path}.${crypto.randomUUID()}`;
  try {
    writeFileSync(draft, `${crypto.getRandomValues(Buffer.alloc(24)).toString("hex")}\n`, { mode: 0o600 });
    linkSync(draft, path);
  } catch (error) {
    if (errorCode(error) !== "EEXIST") throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}
