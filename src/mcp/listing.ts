// The tools as `tools/list` shows them. A model pays for this list in every conversation.
import type { Tool as ListedTool } from "@modelcontextprotocol/server";
import { registeredTools } from "../tools/catalog.ts";
import type { InputSchema, Parameter, Tool } from "../tools/framework/define.ts";
import type { Config } from "../workspace/config.ts";

const GRANT: Parameter = { type: "string", description: "From access select" };

/** Under `--lean`, the tools that declare a lean form, and those that the user has switched on in the config. */
export function toolsToList(config: Config, isLean: boolean): Tool[] {
  const registered = registeredTools(config);
  const needed = registered.filter(({ lean, isEnabled }) => (lean ? (lean.isListed?.(config) ?? true) : isEnabled));
  // `--toolsets` may have left none of them.
  return isLean && needed.length > 0 ? needed : registered;
}

export function listed(tool: Tool, { isLean, takesGrant }: { isLean: boolean; takesGrant: boolean }): ListedTool {
  const { name, writes, alwaysLoad } = tool;
  const schema = isLean ? leanSchemaOf(tool) : tool.inputSchema;
  return {
    name,
    description: (isLean && tool.lean?.description) || tool.description,
    inputSchema: takesGrant ? { ...schema, properties: { ...schema.properties, grant: GRANT } } : schema,
    annotations: writes ? { readOnlyHint: false, destructiveHint: writes === "replaces" } : { readOnlyHint: true },
    ...(alwaysLoad && { _meta: { "anthropic/alwaysLoad": true } }),
  };
}

/** Without the parameters that the tool leaves out, nor a minimum of 0 or 1, which a model assumes. */
function leanSchemaOf({ inputSchema, lean }: Tool): InputSchema {
  const properties = Object.entries(inputSchema.properties)
    .filter(([name]) => !lean?.omits?.includes(name))
    .map(([name, { minimum, ...parameter }]) => [
      name,
      { ...parameter, default: lean?.defaults?.[name] ?? parameter.default, ...((minimum ?? 0) > 1 && { minimum }) },
    ]);
  return { ...inputSchema, properties: Object.fromEntries(properties) };
}
