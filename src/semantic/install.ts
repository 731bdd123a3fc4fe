import { copyFileSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { LensError, reasonOf } from "../base/errors.ts";
import { makePrivateDirectory, tryStat } from "../base/files.ts";
import { request } from "../base/network.ts";
import { expandUserPath } from "../base/paths.ts";
import { quoted } from "../base/text.ts";
import { LAYOUTS, layoutIn, MODEL_FILES, modelFolder, NAME_FILE } from "./model-folder.ts";
import { StaticModel } from "./static-model.ts";

const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;
const DOWNLOAD_MS = 15 * 60_000;

export interface Installation {
  /** A folder, or a model's name on the hub. */
  source: string;
  dataDir: string;
  /** A mirror of the hub. */
  hub?: string;
  /** For a private or gated model. */
  token?: string;
  onFile?(name: string): void;
}

/** Replaces the installed model, but only with one that loads. */
export async function installModel({
  source,
  dataDir,
  hub = "https://huggingface.co",
  token,
  onFile,
}: Installation): Promise<StaticModel> {
  const folder = resolve(expandUserPath(source));
  const isFolder = tryStat(folder)?.isDirectory() === true;
  if (!isFolder && !HUB_NAME.test(source)) {
    throw new LensError(`${quoted(source)} is neither a folder nor a Hugging Face name such as owner/model.`);
  }
  const name = isFolder ? basename(folder) : source;
  makePrivateDirectory(dataDir);
  const draft = mkdtempSync(join(dataDir, ".model-"));
  try {
    for (const part of ["config", "tokenizer", "tensors"] as const) {
      const copy = join(draft, MODEL_FILES[part]);
      onFile?.(MODEL_FILES[part]);
      if (isFolder) copyFileSync(join(folder, layoutIn(folder)[part]), copy);
      else {
        const urls = LAYOUTS.map((layout) => `${hub.replace(/\/$/, "")}/${source}/resolve/main/${layout[part]}`);
        writeFileSync(copy, await downloadFirst([...new Set(urls)], token));
      }
    }
    const model = StaticModel.load(draft, name);
    writeFileSync(join(draft, NAME_FILE), `${name}\n`);
    removeModel(dataDir);
    renameSync(draft, modelFolder(dataDir));
    return model;
  } catch (error) {
    const files = Object.values(MODEL_FILES).join(", ");
    throw new LensError(
      `Nothing was installed: ${reasonOf(error)}. Give a Model2Vec model's name, or a folder with its ${files}.`,
    );
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

export function removeModel(dataDir: string): void {
  rmSync(modelFolder(dataDir), { recursive: true, force: true });
}

async function downloadFirst(urls: readonly string[], token: string | undefined): Promise<Uint8Array> {
  // `fetch` drops this header when the hub redirects to its storage on another host.
  const headers = token ? { authorization: `Bearer ${token}` } : undefined;
  for (const url of urls) {
    const response = await request(url, { headers, signal: AbortSignal.timeout(DOWNLOAD_MS) });
    if (response.ok) return response.bytes();
    const hint = [401, 403].includes(response.status) ? " (a private or gated model needs HF_TOKEN)" : "";
    if (response.status !== 404) throw new Error(`${url} answered ${response.status}${hint}`);
  }
  throw new Error(`${urls[0]} answered 404`);
}
