import { printable } from "./text.ts";

/** Logs to stderr, since stdout carries data or JSON-RPC. consola loads on first use: importing it costs 20 ms. */
export async function warn(message: string): Promise<void> {
  const { createConsola } = await import("consola/basic");
  createConsola({ stdout: process.stderr, stderr: process.stderr }).warn(printable(message));
}
