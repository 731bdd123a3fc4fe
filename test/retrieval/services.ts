import { environment, executable } from "../support/lens.ts";
import { scratchDir } from "../support/scratch.ts";
import { PATIENT } from "./shop.ts";
import { meaningOf } from "./tiny-model.ts";

export const withConfig = (config, env) => ({
  config: { ...config, limits: { ...PATIENT, ...config.limits } },
  env: { PROJECT_LENS_CACHE_DIR: scratchDir(), ...env },
});

/** Without blocking, since a server in this process has to answer it. */
export async function runIn(root, args, options) {
  const child = Bun.spawn([executable(), ...args, "--root", root], { env: environment(options), stderr: "pipe" });
  return { code: await child.exited, stdout: await child.stdout.text(), stderr: await child.stderr.text() };
}

export const serve = (fetch) => Bun.serve({ hostname: "127.0.0.1", port: 0, fetch });

/** An embeddings server of either kind, which records what it is sent. `fault` may answer in its place. */
export function endpoint() {
  const seen = { texts: [], paths: new Set(), keys: new Set(), fault: undefined };
  const server = serve(async (request) => {
    const { input } = await request.json();
    const faulty = await seen.fault?.(input);
    if (faulty) return faulty;
    seen.texts.push(...input);
    seen.paths.add(new URL(request.url).pathname);
    seen.keys.add(request.headers.get("authorization"));
    const embeddings = input.map(meaningOf);
    return Response.json({ embeddings, data: embeddings.map((embedding, index) => ({ embedding, index })).reverse() });
  });
  return Object.assign(seen, { url: server.url.origin, [Symbol.dispose]: () => server.stop(true) });
}
