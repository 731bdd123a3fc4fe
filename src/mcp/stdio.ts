import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { surviveStrayErrors, terminationSignal } from "../base/lifecycle.ts";
import { Selections } from "../workspace/selections.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { Calls, type ServeOptions } from "./calls.ts";
import { LineTransport } from "./line-transport.ts";
import { createServer } from "./server.ts";

const PARENT_CHECK_MS = 1000;
/** Long enough for the handshake and the tool list to go first. */
const FIRST_SCAN_DELAY_MS = 200;

/** Serves either protocol era on stdin and stdout, until the client goes. */
export async function serveOnStdio(workspace: Workspace, options: ServeOptions): Promise<void> {
  const transport = new LineTransport(workspace.config.limits);
  const [calls, selections] = [new Calls(workspace, options), Selections.ofConnection()];
  const connection = serveStdio(() => createServer(calls, selections), { transport });
  surviveStrayErrors();
  setTimeout(() => workspace.registry.all(workspace.newJob()), FIRST_SCAN_DELAY_MS);
  await Promise.race([transport.ended, parentDeath(), terminationSignal()]);
  await connection.close();
  await calls.finishAudit();
}

/** A client that is killed may leave our stdin open in another of its children. */
function parentDeath(): Promise<void> {
  const parent = process.ppid;
  return new Promise((resolve) => {
    setInterval(() => process.ppid !== parent && resolve(), PARENT_CHECK_MS);
  });
}
