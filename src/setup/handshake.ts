import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { version } from "../../package.json";
import { LensError, reasonOf } from "../base/errors.ts";
import { counted } from "../base/text.ts";
import type { Launch } from "./clients.ts";

const TIMEOUT_MS = 20_000;

/** Starts a server as a client would, with little of the environment, and says what it offers. */
export async function handshake(launch: Launch): Promise<string> {
  const transport = new StdioClientTransport({ ...launch, stderr: "pipe" });
  let complaint = "";
  transport.stderr?.on("data", (chunk) => {
    complaint += chunk;
  });
  const client = new Client({ name: "project-lens doctor", version });
  try {
    await client.connect(transport, { timeout: TIMEOUT_MS });
    const { tools } = await client.listTools(undefined, { timeout: TIMEOUT_MS });
    return `the server starts and lists ${counted(tools.length, "tool")}`;
  } catch (error) {
    throw new LensError(
      `the server does not start: ${complaint.replace(/^project-lens: /, "").trim() || reasonOf(error)}`,
    );
  } finally {
    await client.close();
  }
}
