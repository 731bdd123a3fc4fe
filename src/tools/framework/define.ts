// A tool is declared once, with `defineTool`: its parameters, its `run` function and its text rendering. The MCP
// schema, the command's flags and the reference page are derived from that. `invoke` in invoke.ts runs a tool.
import * as z from "zod";
import type { Job } from "../../base/job.ts";
import type { Config } from "../../workspace/config.ts";
import type { Toolset } from "../../workspace/config-file.ts";
import type { Selections } from "../../workspace/selections.ts";
import type { Workspace } from "../../workspace/workspace.ts";

export interface Call {
  workspace: Workspace;
  job: Job;
  selections: Selections;
  /** The parameters that the caller gave, as opposed to those that took their defaults. */
  given: ReadonlySet<string>;
  /** Whether the reply's text will be shown, and not only its data. */
  isText?: boolean;
}

export type Arguments<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;

/** A tool under `mcp --lean`. */
interface Lean {
  isListed?(config: Config): boolean;
  description?: string;
  /** Defaults that replace the schema's. */
  defaults?: Record<string, string | number | boolean>;
  /** Parameters that are not listed. They are still accepted. */
  omits?: readonly string[];
  /** Sets a default that depends on the other arguments, which are coerced and not yet validated. */
  prepare?(args: Record<string, unknown>): void;
}

interface Definition<Shape extends z.ZodRawShape, Data> {
  name: string;
  toolset: Toolset;
  /** The description that a model reads. It costs tokens in every conversation, so keep it short. */
  description: string;
  /** Flat parameters, each with a description. Defaults live here and nowhere else. */
  input: Shape;
  /** Parameters for which `""` or `[]` is a value, not a way to leave them out. */
  keepsEmpty?: readonly string[];
  /** How the tool writes: `adds` never changes existing content, and `replaces` may. Absent for a read-only tool. */
  writes?: "adds" | "replaces";
  /** Asks clients that defer tools to load this one up front. */
  alwaysLoad?: boolean;
  /** `mcp --lean` lists the tools that have this, if only as `{}`. The rest stay callable. */
  lean?: Lean;
  /** The reply's shape and rules, for the generated reference. Markdown. */
  reference: string;
  isEnabled?(config: Config): boolean;
  /** Returns the tool's data. `partial`, and masking of every string, are added afterwards. */
  run(call: Call, args: Arguments<Shape>): Promise<Data>;
  /** The MCP text, when it is not the data as JSON. `partial` is added afterwards. Unfinished, it claims no absence. */
  render?(data: Data, args: Arguments<Shape>, isUnfinished?: boolean): string | undefined;
}

/** A parameter as MCP clients, the command line and the reference see it. */
export type Parameter = {
  type: "string" | "integer" | "number" | "boolean" | "array";
  description: string;
  enum?: string[];
  items?: { type: string; enum?: string[] };
  default?: string | number | boolean;
  minimum?: number;
  maximum?: number;
};

export type InputSchema = {
  type: "object";
  properties: Record<string, Parameter>;
  required?: string[];
};

export interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape, Data = unknown> extends Definition<Shape, Data> {
  readonly validator: z.ZodObject<Shape>;
  readonly inputSchema: InputSchema;
}

/** Completes a tool's definition with its validator and its JSON Schema. */
export function defineTool<Shape extends z.ZodRawShape, Data>(definition: Definition<Shape, Data>): Tool<Shape, Data> {
  let validator: z.ZodObject<Shape> | undefined;
  let inputSchema: InputSchema | undefined;
  return {
    ...definition,
    get validator() {
      validator ??= z.object(definition.input);
      return validator;
    },
    get inputSchema() {
      inputSchema ??= flatSchemaOf(this.validator);
      return inputSchema;
    },
  };
}

/** The parameters as JSON Schema, with only the keywords that every client accepts and that tell a model something. */
function flatSchemaOf(validator: z.ZodObject): InputSchema {
  const { properties = {}, required } = z.toJSONSchema(validator, { io: "input" });
  const bound = (value?: number): number | undefined =>
    Math.abs(value ?? 0) < Number.MAX_SAFE_INTEGER ? value : undefined;
  const flat = Object.entries(properties as Record<string, Parameter>).map(([name, given]) => {
    const parameter: Parameter = {
      type: given.type,
      description: given.description,
      enum: given.enum,
      items: given.items && { type: given.items.type, enum: given.items.enum },
      default: given.default === false ? undefined : given.default,
      minimum: bound(given.minimum),
      maximum: bound(given.maximum),
    };
    return [name, JSON.parse(JSON.stringify(parameter))];
  });
  return { type: "object", properties: Object.fromEntries(flat), ...(required?.length ? { required } : {}) };
}
