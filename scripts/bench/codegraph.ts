import { join } from "node:path";
import { type Bench, output } from "./harness.ts";

export interface Contest {
  /** Each tool has a clone of its own, since the peer writes into it. */
  ours: string;
  theirs: string;
  peer: string;
  peerEnv: Record<string, string>;
}

/** Sets a repository of the corpus up for us and for codegraph, which is to serve one of its tools. */
export function againstCodegraph(bench: Bench, repository: string, tool: "search" | "explore"): Contest {
  // The package's own command starts a second Node just to launch this one.
  const launcher = bench.npmPeer("@colbymchenry/codegraph", "1.6.1");
  const peer = join(`${launcher}-${process.platform}-${process.arch}`, "bin/codegraph");
  const [ours, theirs] = [join(bench.newFolder(), repository), join(bench.newFolder(), repository)];
  for (const clone of [ours, theirs])
    output(["git", "clone", "--quiet", join(bench.folders.corpus, repository), clone]);
  const peerEnv = {
    PATH: process.env.PATH ?? "",
    HOME: bench.newFolder(),
    DO_NOT_TRACK: "1",
    CODEGRAPH_TELEMETRY: "0",
    CODEGRAPH_NO_DAEMON: "1",
    CODEGRAPH_MCP_TOOLS: tool,
  };
  return { ours, theirs, peer, peerEnv };
}
