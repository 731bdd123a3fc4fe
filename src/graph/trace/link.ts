import type { Job } from "../../base/job.ts";
import type { Definition } from "../../languages/shared/facts.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { CompilerIndex } from "../scip/compiler-index.ts";
import type { Program } from "./resolve/program.ts";
import type { Entity } from "./resolve/source-file.ts";

/** From the surest. */
const CONFIDENCES = ["exact", "likely", "name"] as const;
export type Confidence = (typeof CONFIDENCES)[number];

export function weaker(a: Confidence, b: Confidence): Confidence {
  return CONFIDENCES.indexOf(a) > CONFIDENCES.indexOf(b) ? a : b;
}

/** One symbol. Its overloads, or a type and the value of the same name, are several definitions in one file. */
export interface Target {
  project: Project;
  path: string;
  definitions: [Definition, ...Definition[]];
  /** Methods of the same name whose uses are sought with its own, in one pass over the mentions. */
  namesakes?: Target[];
}

/** A line that one step of a trace leads to. */
export interface Link {
  project: Project;
  path: string;
  line: number;
  confidence: Confidence;
  /** The name of the definition on that line, when the link is to one. */
  name?: string;
  /** What its row shows, when that is not the line's own definition and text. */
  shown?: { definition: Definition; text: string };
}

export function keyOf({ project, path, line }: Pick<Link, "project" | "path" | "line">): string {
  return `${project.path}/${path}:${line}`;
}

export interface Tracing {
  job: Job;
  workspace: Workspace;
  program: Program;
  /** By project, once asked for. */
  compilers: Map<string, Promise<CompilerIndex | undefined>>;
  dispatch?: boolean;
  /** Whether lines that match by name only will be listed. */
  guesses?: boolean;
  /** False when the lines in tests will be left out. */
  tests?: boolean;
  /** Whether this is the step that the caller asked about, and so worth advice. */
  isFirstStep: boolean;
}

export type Step = (tracing: Tracing, target: Target) => Promise<Link[]>;

export function linkTo({ file, line, name }: Entity, confidence: Confidence): Link {
  return { project: file.project, path: file.path, line, confidence, name: name.replace(/!$/, "") };
}

/** The declarations that a target's definitions are, in the resolver's terms. */
export function entitiesOf(program: Program, { project, path, definitions }: Target): Entity[] {
  return program.filesAt(project, [path]).flatMap((file) =>
    definitions.flatMap(({ shortName, kind, line }) => {
      const name = kind === "macro" ? shortName + file.rules.macroSuffix : shortName;
      const isParameter = ({ scope }: Entity, entity = file.entity(file.scope(scope)?.owner)): boolean =>
        entity?.kind === "function" && entity.line === line;
      const there = file.named(name).filter((entity) => entity.line === line && entity.kind !== "import");
      return there.length > 1 ? there.filter((entity) => !isParameter(entity)) : there;
    }),
  );
}
