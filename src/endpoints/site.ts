// Endpoints join services by routes, RPCs, messages and environment variables. `endpoints.ts` is the entry point:
// frameworks find each project's sites in the sketches of its files, and `links.ts` joins them across the workspace.
import type { Confidence } from "../graph/trace/link.ts";
import type { Definition } from "../languages/shared/facts.ts";
import type { Project } from "../workspace/project.ts";

export const KINDS = ["http", "rpc", "message", "env"] as const;
export type Kind = (typeof KINDS)[number];

/** One end of an endpoint, as a framework reads it. */
export interface Found {
  kind: Kind;
  role: "server" | "client";
  /** Empty for a URL that could not be worked out. */
  name: string;
  path: string;
  line: number;
  end: number;
  /** The handler, or the definition that holds the call. */
  symbol?: { path: string; definition: Definition };
  /** For a URL, the host or the names of what stands for it. For a message, its broker. */
  via?: string;
  /** A URL whose start is not known, and may hold more of the path. */
  hasOpenBase?: boolean;
  /** The URL is what a subclass would make of it, though that may never call the method. */
  isInherited?: boolean;
  /** How many wrappers lie between this call and the request. */
  wrapped?: number;
}

export interface Site extends Found {
  project: Project;
  /** The service that holds the code. */
  service: string;
  isTest: boolean;
}

/** A gateway sends what starts with `prefix` to `host`, with `to` in its place. */
export interface Gateway {
  project: Project;
  prefix: string;
  host: string;
  to: string;
}

export interface Endpoint {
  kind: Kind;
  name: string;
  /** Undefined when nothing here serves it. */
  service?: string;
  servers: Site[];
  clients: { site: Site; confidence: Confidence }[];
}
