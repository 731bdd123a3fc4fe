import { dirname, join, resolve } from "node:path";
import { reasonOf } from "../../base/errors.ts";
import { tryStat } from "../../base/files.ts";
import { warn } from "../../base/log.ts";
import { expandUserPath } from "../../base/paths.ts";
import type { Config } from "../../workspace/config.ts";
import type { Engine } from "./engine.ts";
import { NativeEngine } from "./native.ts";
import { RG_SUFFIX, unpackSidecar } from "./sidecar.ts";
import { Standby } from "./standby.ts";
import { WasmEngine } from "./wasm.ts";

/** Chooses the engine: the rg that the user names, the packed sidecar, an rg beside the executable, then wasm. */
export class Ripgrep {
  /** Why each better engine was passed over. */
  readonly problems: string[] = [];
  private readonly config: Config;
  private chosen: Engine | undefined;

  constructor({ config }: { config: Config }) {
    this.config = config;
  }

  get engine(): Engine {
    // The cache, and the sidecar with it, may be deleted at any time.
    if (this.chosen?.path && !tryStat(this.chosen.path)) this.chosen = undefined;
    this.chosen ??= this.choose();
    return this.chosen;
  }

  close(): void {
    this.chosen?.close();
  }

  private choose(): Engine {
    const { ripgrep, cacheDir, limits, isServer } = this.config;
    if (ripgrep === "wasm") return new WasmEngine(limits.idle_ms);
    this.problems.length = 0;
    const candidates = ripgrep
      ? [() => resolve(expandUserPath(ripgrep))]
      : [() => unpackSidecar(cacheDir), () => join(dirname(process.execPath), `rg${RG_SUFFIX}`)];
    for (const locate of candidates) {
      try {
        const path = locate();
        // An rg that the user names may be a wrapper, which need not read a config file.
        const standby =
          isServer && !ripgrep && process.platform === "linux" ? new Standby(path, limits.idle_ms) : undefined;
        if (NativeEngine.canRun(path)) return new NativeEngine(path, new WasmEngine(limits.idle_ms), standby);
        if (ripgrep || tryStat(path)) this.problems.push(`${path} does not run here as ripgrep.`);
      } catch (error) {
        this.problems.push(`ripgrep could not be unpacked into ${cacheDir} (${reasonOf(error)}).`);
      }
    }
    warn(`${this.problems.join(" ")} Searching with the slower embedded engine.`);
    return new WasmEngine(limits.idle_ms);
  }
}
