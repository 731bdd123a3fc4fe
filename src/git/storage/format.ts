import { LensError } from "../../base/errors.ts";
import { quoted } from "../../base/text.ts";
import type { Config } from "./config.ts";

/** An object's name, in lower-case hexadecimal. */
export type Oid = string;

export interface HashKind {
  name: "sha1" | "sha256";
  bytes: number;
}

export interface RepositoryFormat {
  hash: HashKind;
  reftable: boolean;
  worktreeConfig: boolean;
}

const HASHES: HashKind[] = [
  { name: "sha1", bytes: 20 },
  { name: "sha256", bytes: 32 },
];

const KNOWN_EXTENSIONS = new Set(
  `noop noop-v1 preciousobjects partialclone worktreeconfig objectformat compatobjectformat refstorage
  relativeworktrees submodulepathconfig`.split(/\s+/),
);

function unsupported(feature: string, value: string): LensError {
  return new LensError(`It uses the git ${feature} ${quoted(value)}, which is not supported; use git itself here.`);
}

/** Reads the format from the repository's own config file, and refuses one that would be misread. */
export function readFormat(config: Config): RepositoryFormat {
  const version = config.text("core.repositoryformatversion") ?? "0";
  if (!(Number(version) <= 1)) throw unsupported("repository format", version);
  for (const { key } of Number(version) === 1 ? config.settings : []) {
    const extension = key.startsWith("extensions.") && key.slice("extensions.".length);
    if (extension && !KNOWN_EXTENSIONS.has(extension)) throw unsupported("extension", extension);
  }
  const hashName = config.text("extensions.objectformat") ?? "sha1";
  const hash = HASHES.find(({ name }) => name === hashName);
  if (!hash) throw unsupported("object format", hashName);
  const refStorage = config.text("extensions.refstorage") ?? "files";
  if (refStorage !== "files" && refStorage !== "reftable") throw unsupported("ref storage", refStorage);
  return {
    hash,
    reftable: refStorage === "reftable",
    worktreeConfig: config.flag("extensions.worktreeconfig") ?? false,
  };
}

export function isOid(text: string, hash: HashKind): boolean {
  return text.length === hash.bytes * 2 && /^[0-9a-f]+$/.test(text);
}

/** A hasher that is ready for the content of an object. */
export function objectHasher(hash: HashKind, type: string, size: number): Bun.CryptoHasher {
  return new Bun.CryptoHasher(hash.name).update(`${type} ${size}\0`);
}

/** Small objects are laid out here and hashed in one call, which takes half the time that a hasher does. */
const scratch = Buffer.allocUnsafeSlow(8 * 1024);

export function hashObject(hash: HashKind, type: string, content: Uint8Array): Oid {
  const header = `${type} ${content.length}\0`;
  const length = header.length + content.length;
  if (length > scratch.length) return objectHasher(hash, type, content.length).update(content).digest("hex");
  scratch.set(content, scratch.write(header, "latin1"));
  return Bun.CryptoHasher.hash(hash.name, scratch.subarray(0, length), "hex");
}

/** How much of a commit's id replies show. */
export const SHORT_SHA_LENGTH = 10;
