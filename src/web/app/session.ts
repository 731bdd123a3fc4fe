import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { ProjectEntry, Session } from "../protocol.ts";
import type { Reply } from "./api/client.ts";

export interface Explorer extends Reply<Session> {
  /** Whether a tool is on; `toolsets` in the config can turn any off. */
  offers(tool: string): boolean;
  /** The project that a reply's label means. */
  projectCalled(label: string): ProjectEntry | undefined;
  /** Shows a short message, and reads it out. */
  announce(message: string): void;
}

export const ExplorerContext = createContext<Explorer | undefined>(undefined);

export function useExplorer(): Explorer {
  return useContext(ExplorerContext) as Explorer;
}

export function explorerOf(session: Session, announce: Explorer["announce"]): Explorer {
  const groups = new Set(session.projects.map(({ key }) => key.split("/").slice(0, -1)[0]));
  // Where a group shares a project's name, `#name/path` could mean either, so that project goes by its key.
  const projects = session.projects.map((project) =>
    groups.has(project.label) ? { ...project, label: project.key } : project,
  );
  const byLabel = new Map(session.projects.map(({ label }, at) => [label, projects[at]]));
  return {
    ...session,
    projects,
    offers: (tool) => session.tools.includes(tool),
    projectCalled: (label) => byLabel.get(label),
    announce,
  };
}
