import { basename, dirname, join, resolve } from "node:path";
import { LensError } from "../base/errors.ts";
import { tryStat } from "../base/files.ts";
import { expandUserPath } from "../base/paths.ts";
import { isUnchanged, type Stamp, stampOf } from "../base/stamp.ts";
import { quoted } from "../base/text.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Embedder } from "./embedder.ts";
import { installedModel, layoutIn, modelFolder } from "./model-folder.ts";

const OLLAMA_URL = "http://127.0.0.1:11434";

/** The embedder that the user chose: by the config's `embeddings`, else by installing a model. */
export class Embedders {
  private loaded: { model: Embedder; stamp: Stamp | undefined } | undefined;
  private idleTimer: Timer | undefined;
  private endpoint: Embedder | undefined;
  private hasOpenRequest = false;
  private readonly ending = new AbortController();

  constructor(private readonly workspace: Workspace) {}

  get isOn(): boolean {
    const { settings, dataDir } = this.workspace.config;
    const { provider, url, model } = settings.embeddings ?? {};
    return provider !== "none" && (provider ?? url ?? model ?? installedModel(dataDir)) !== undefined;
  }

  /** Throws a `LensError` whose message is a clause that says why there is none. */
  async current(): Promise<Embedder> {
    const { settings, embeddingsKey } = this.workspace.config;
    const { url, model, provider = url ? "openai" : "static" } = settings.embeddings ?? {};
    if (provider === "static") return this.staticModel(model);
    if (provider === "none") throw new LensError('"embeddings.provider" in the config is "none"');
    if (provider !== "ollama" && provider !== "openai") {
      throw new LensError(
        `"embeddings.provider" in the config is ${quoted(provider)}, not static, ollama, openai or none`,
      );
    }
    const base = url ?? (provider === "ollama" ? OLLAMA_URL : undefined);
    if (!base || !model) throw new LensError(`"embeddings.${base ? "model" : "url"}" is missing from the config`);
    const { Endpoint } = await import("./endpoint.ts");
    this.endpoint ??= new Endpoint(provider, base, model, embeddingsKey);
    return this.endpoint;
  }

  /**
   * A query's vector. A server stops loading its model when the client hangs up, so one request at a time is left open
   * after `until`, and a later call finds the model loaded.
   */
  async embedQuery(embedder: Embedder, text: string, until: AbortSignal): Promise<Float32Array> {
    const staysOpen = !this.hasOpenRequest;
    const reply = embedder.embed([text], staysOpen ? this.ending.signal : until, { kind: "query" });
    if (staysOpen) {
      this.hasOpenRequest = true;
      reply
        .catch(() => {})
        .finally(() => {
          this.hasOpenRequest = false;
        });
    }
    const late = Promise.withResolvers<never>();
    const giveUp = (): void => late.reject(new LensError(`${embedder.name} failed (no answer in time)`));
    if (until.aborted) giveUp();
    until.addEventListener("abort", giveUp);
    try {
      return (await Promise.race([reply, late.promise]))[0] as Float32Array;
    } finally {
      until.removeEventListener("abort", giveUp);
    }
  }

  close(): void {
    this.ending.abort();
    clearTimeout(this.idleTimer);
  }

  private async staticModel(configured: string | undefined): Promise<Embedder> {
    const { dataDir, file, limits } = this.workspace.config;
    const installed = installedModel(dataDir);
    const isInstalled = configured === undefined || configured === installed;
    if (isInstalled && !installed)
      throw new LensError("no model is installed; `project-lens model install` fetches one");
    const folder = isInstalled ? modelFolder(dataDir) : resolve(dirname(file), expandUserPath(configured));
    const stats = tryStat(join(folder, layoutIn(folder).tensors));
    if (!this.loaded || !isUnchanged(this.loaded.stamp, stats)) {
      const { StaticModel } = await import("./static-model.ts");
      const model = StaticModel.load(folder, (isInstalled && installed) || basename(folder));
      this.loaded = { model, stamp: stats && stampOf(stats) };
    }
    clearTimeout(this.idleTimer);
    this.idleTimer = setTimeout(() => {
      this.loaded = undefined;
    }, limits.idle_ms).unref();
    return this.loaded.model;
  }
}
