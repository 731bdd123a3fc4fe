import { copyFileSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { LensError, reasonOf } from "../base/errors.ts";
import { makePrivateDirectory, tryStat } from "../base/files.ts";
import { expandUserPath } from "../base/paths.ts";
import { quoted } from "../base/text.ts";
import { MODEL_FILES, modelFolder, NAME_FILE } from "./model-folder.ts";
import { StaticModel } from "./static-model.ts";

const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;
const DOWNLOAD_MS = 15 * 60_000;

export interface Installation {
  /** A folder, or a model's name on the hub. */
  source: string;
  dataDir: string;
  /** A mirror of the hub. */
  hub?: string;
  onFile?(name: string): void;
}

/** Replaces the installed model, but only with one that loads. */
export async function installModel({
  source,
  dataDir,
  hub = "https://huggingface.co",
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
    for (const file of Object.values(MODEL_FILES)) {
      onFile?.(file);
      if (isFolder) copyFileSync(join(folder, file), join(draft, file));
      else await download(`${hub.replace(/\/$/, "")}/${source}/resolve/main/${file}`, join(draft, file));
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

async function download(url: string, path: string): Promise<void> {
  const response = await fetch(url, { signal: AbortSignal.timeout(DOWNLOAD_MS) });
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  writeFileSync(path, await response.bytes());
}
