import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { reasonOf } from "../base/errors.ts";
import { warn } from "../base/log.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { LineTransport } from "./line-transport.ts";
import { createServer } from "./server.ts";

const PARENT_CHECK_MS = 1000;
/** Long enough for the handshake and the tool list to go first. */
const FIRST_SCAN_DELAY_MS = 200;

/** Serves either protocol era on stdin and stdout, until the client goes. */
export async function serveOnStdio(workspace: Workspace): Promise<void> {
  const transport = new LineTransport(workspace.config.limits.request_bytes);
  const connection = serveStdio(() => createServer(workspace), { transport });
  process.on("unhandledRejection", (error) => warn(`Unexpected failure: ${reasonOf(error)}`));
  process.on("uncaughtException", (error) => warn(`Unexpected failure: ${reasonOf(error)}`));
  setTimeout(() => workspace.registry.all(workspace.newJob()), FIRST_SCAN_DELAY_MS);
  await Promise.race([transport.ended, parentDeath(), terminationSignal()]);
  await connection.close();
}

/** A client that is killed may leave our stdin open in another of its children. */
function parentDeath(): Promise<void> {
  const parent = process.ppid;
  return new Promise((resolve) => {
    setInterval(() => process.ppid !== parent && resolve(), PARENT_CHECK_MS);
  });
}

function terminationSignal(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.once(signal, () => resolve());
  });
}
