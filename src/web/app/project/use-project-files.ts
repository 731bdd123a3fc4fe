import { useRef } from "preact/hooks";
import type { FileListing, ProjectEntry } from "../../protocol.ts";
import { call } from "../api/client.ts";
import { type Loaded, pause, useLoad } from "../api/use-load.ts";
import { buildTree, type Nodes, type TreeNode } from "./tree.ts";

/** The server itself waits a while for the index before it answers, so this only rests between two waits. */
const POLL_MS = 500;

export interface ProjectFiles {
  nodes: Nodes;
  top: TreeNode;
  /** How many files are not weighed yet. */
  pending: number;
  partial?: string[];
}

/** The names come at once; the weights follow as the index takes the files in. */
export function useProjectFiles(project: ProjectEntry | undefined): Loaded<ProjectFiles | undefined> {
  const listed = useRef<string | undefined>(undefined);
  return useLoad([project?.key], async (signal, show) => {
    const isNew = listed.current !== project?.key;
    listed.current = project?.key;
    if (!project) return undefined;
    for (let weigh = !isNew; ; weigh = true) {
      const { files, ...rest } = await call<FileListing>("explorer/tree", { project: project.key, weigh }, signal);
      const nodes = buildTree(files);
      const soFar = { nodes, top: nodes.get("") as TreeNode, ...rest };
      if (rest.pending === 0) return soFar;
      show(soFar);
      if (weigh) await pause(POLL_MS);
    }
  });
}
