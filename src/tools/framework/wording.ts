// Errors and `partial` are written once, for a caller of the tools, with each tool or parameter that they advise in
// backticks: `list_files`, `path_prefix`, `hidden: true`, `mode "restore"`. Each surface spells those in its own terms.
import type { Tool } from "./define.ts";

/** How a surface names things. Undefined keeps the tool's own name. */
export interface Wording {
  tool(name: string): string | undefined;
  /** `value` is what the sentence advises setting it to, without quotes. */
  parameter(name: string, value?: string): string | undefined;
}

/** A quoted text is matched first, so that backticks in what a caller sent stay as they are. */
const QUOTED_OR_MARKED = /"(?:[^"\\]|\\.)*"|`("?([a-z_]+)"?(?::? "?([\w.-]+)"?)?)`/g;

/** The sentence as a surface shows it. With no wording, it only loses its marks. */
export function spelled(sentence: string, tools: readonly Tool[], wording?: Wording): string {
  return sentence.replace(QUOTED_OR_MARKED, (whole, marked?: string, name = "", value?: string) => {
    if (marked === undefined) return whole;
    if (tools.some((tool) => tool.name === marked)) return wording?.tool(marked) ?? marked;
    if (!tools.some(({ input }) => Object.hasOwn(input, name))) return whole;
    return wording?.parameter(name, value) ?? marked;
  });
}
