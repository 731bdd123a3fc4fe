import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Bench, output } from "./harness.ts";

const MODULE = "github.com/sourcegraph/zoekt/cmd";

export interface Zoekt extends AsyncDisposable {
  /** The folder of its shards. */
  index: string;
  /** The number of files in which a regex matches. */
  search(regex: string): Promise<number>;
}

/** Indexes some checkouts with zoekt, and serves them on loopback. */
export async function startZoekt(bench: Bench, repositories: string[]): Promise<Zoekt> {
  const bin = join(bench.folders.peers, "bin");
  for (const name of ["zoekt-index", "zoekt-webserver"].filter((each) => !existsSync(join(bin, each))))
    output(["go", "install", `${MODULE}/${name}@latest`], { env: { ...process.env, GOBIN: bin } });
  const index = bench.newFolder();
  output([join(bin, "zoekt-index"), "-index", index, "-disable_ctags", ...repositories]);
  const probe = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data() {} } });
  const address = `127.0.0.1:${probe.port}`;
  probe.stop(true);
  const server = Bun.spawn([join(bin, "zoekt-webserver"), "-rpc", "-index", index, "-listen", address], {
    stderr: "ignore",
  });
  const ask = async (route: string, Q: string) =>
    (await fetch(`http://${address}/api/${route}`, { method: "POST", body: JSON.stringify({ Q }) })).json();
  const served = async (): Promise<number> =>
    (await ask("list", "repo:.").catch(() => undefined))?.List.Repos?.length ?? 0;
  for (let tries = 0; (await served()) < repositories.length; tries++) {
    if (tries === 600) throw new Error("zoekt-webserver did not load its shards.");
    await Bun.sleep(200);
  }
  return {
    index,
    search: async (regex) => (await ask("search", `case:yes content:${JSON.stringify(regex)}`)).Result.FileCount,
    async [Symbol.asyncDispose]() {
      server.kill();
      await server.exited;
    },
  };
}
