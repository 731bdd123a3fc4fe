// What the explorer's own routes answer. The server and the page both compile against these.

export interface ProjectEntry {
  name: string;
  group: string;
  key: string;
  /** What tool replies call it. */
  label: string;
  path: string;
}

export interface Session {
  version: string;
  projects: ProjectEntry[];
  /** The tools that the page may call. */
  tools: string[];
  /** Where the page posts a selection, when a capture service is set. */
  capture_url: string | null;
}

/** `format` is a parsed language's id, else the file's extension or name in lower case. Unweighed, `tokens` is null. */
export type FileRow = [path: string, format: string, tokens: number | null];

export interface FileListing {
  files: FileRow[];
  /** How many of them have no weight yet. */
  pending: number;
}

export interface FileText {
  text: string;
  format: string;
}

/** The labels of a project and of one that it requires. */
export type Link = [from: string, to: string];

export interface ProjectLinks {
  links: Link[];
}

/** What a name means where it stands. With no definitions, it is from outside the workspace or could not be told. */
export interface Meant {
  definitions: { project: string; file: string; line: number; name: string; signature: string }[];
  isOutside: boolean;
}
