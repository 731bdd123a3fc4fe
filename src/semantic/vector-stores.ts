import { LensError } from "../base/errors.ts";
import { quoted } from "../base/text.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { LocalVectors, type VectorStore } from "./vectors.ts";

/** The store that the config's `vector_store` names. */
export class VectorStores {
  private opened: Promise<VectorStore> | undefined;

  constructor(private readonly workspace: Workspace) {}

  /** Throws a `LensError` whose message is a clause that says why there is none. */
  current(): Promise<VectorStore> {
    this.opened ??= this.open();
    return this.opened;
  }

  async close(): Promise<void> {
    (await this.opened?.catch(() => undefined))?.close?.();
  }

  private async open(): Promise<VectorStore> {
    const { config } = this.workspace;
    const { backend = "local", address } = config.settings.vector_store ?? {};
    if (backend === "local") return new LocalVectors(this.workspace);
    if (backend !== "milvus")
      throw new LensError(`"vector_store.backend" in the config is ${quoted(backend)}, not local or milvus`);
    if (!address) throw new LensError('"vector_store.address" is missing from the config');
    const { MilvusVectors } = await import("./milvus/milvus-vectors.ts");
    return new MilvusVectors(address, config);
  }
}
