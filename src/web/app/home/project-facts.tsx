import { GitBranch } from "lucide-preact";
import type { ProjectEntry } from "../../protocol.ts";
import { callPages, type Reply, type Rows } from "../api/client.ts";
import { type Loaded, useLoad } from "../api/use-load.ts";
import { printable } from "../format.ts";
import { stackColour } from "../languages.ts";
import { Dot } from "../ui/controls.tsx";

export interface Facts {
  name: string;
  group: string;
  vcs_type: string | null;
  branch: string | null;
  is_clean: boolean | null;
  stack: string[];
  ahead_behind: [ahead: number, behind: number] | null;
  last_commit: [sha: string, date: string, subject: string] | null;
}

const INCLUDE = ["branch", "is_clean", "stack", "ahead_behind", "last_commit"];

/** By project key. They fill in page by page, since reading hundreds of working trees takes a while. */
export function useFacts(projects: readonly ProjectEntry[]): Loaded<Reply<{ byKey: Map<string, Facts> }>> {
  const placeOf = ({ group, name }: Pick<Facts, "group" | "name">): string => `${group}/${name}`;
  const keyed = ({ rows, partial }: Reply<Rows<Facts>>) => {
    // Rows carry no key. Namesakes from two roots come in the same order in both lists.
    const waiting = Map.groupBy(rows, placeOf);
    const pairs = projects.flatMap((project) => {
      const facts = waiting.get(placeOf(project))?.shift();
      return facts ? [[project.key, facts] as const] : [];
    });
    return { byKey: new Map(pairs), partial };
  };
  return useLoad([projects.map(({ key }) => key)], (signal, show) =>
    callPages<Facts>("list_projects", { include: INCLUDE }, signal, (soFar) => show(keyed(soFar))).then(keyed),
  );
}

export function BranchState({ branch, is_clean, ahead_behind }: Pick<Facts, "branch" | "is_clean"> & Partial<Facts>) {
  const [ahead, behind] = ahead_behind ?? [0, 0];
  return (
    <span class="branch-state">
      {branch && (
        <span class="branch">
          <GitBranch />
          <span class="name">{branch === "HEAD" ? "detached" : printable(branch)}</span>
        </span>
      )}
      {ahead > 0 && <span class="tag">{ahead} ahead</span>}
      {behind > 0 && <span class="tag">{behind} behind</span>}
      {is_clean === false && <span class="tag warning">dirty</span>}
    </span>
  );
}

export function Stack({ stack }: { stack: string[] }) {
  return (
    <span class="stack">
      {stack.map((label) => (
        <span key={label} class="stack-label">
          <Dot colour={stackColour(label)} />
          {label}
        </span>
      ))}
    </span>
  );
}
