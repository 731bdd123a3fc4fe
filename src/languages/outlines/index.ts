// Formats that have an outline but no symbols. They are read when asked for, so their keys stay out of the index.
import { fileNameOf } from "../../base/paths.ts";
import type { Definition } from "../shared/facts.ts";
import { nest } from "./entries.ts";
import { jsonKeys, yamlKeys } from "./keys.ts";
import { css, dockerfile, makefile, toml } from "./sections.ts";

const FORMATS = [
  [/\.ya?ml$/i, "yaml", yamlKeys],
  [/\.json[c5]?$/i, "json", jsonKeys],
  [/\.toml$/i, "toml", toml],
  [/\.(?:s?css|less)$/i, "css", css],
  [/^(?:GNU)?makefile(?:\.\w+)?$|\.mk$/i, "makefile", makefile],
  [/^(?:docker|container)file\b|\.dockerfile$/i, "dockerfile", dockerfile],
] as const;

export function outlineOf(path: string, text: string): { language: string; definitions: Definition[] } | undefined {
  const [, language, read] = FORMATS.find(([name]) => name.test(fileNameOf(path))) ?? [];
  return language && read && { language, definitions: nest(read(text), text) };
}
