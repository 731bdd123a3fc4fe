import { languageOf } from "../../languages/index.ts";
import type { Sketch } from "./form.ts";
import { SketchReader } from "./reader.ts";
import { settingsOf } from "./settings.ts";
import { dialectOf } from "./tokens.ts";

const IMPORT =
  /^import\s+(?<script>[\w$\s,{}*]+?)\s+from\s+["'](?<file>[^"']+)|^[ \t]*from\s+(?<module>[\w.]+)\s+import\s+(?<listed>\([^)]*\)|.*)/gm;

function importsIn(text: string): Sketch["imports"] {
  return [...text.matchAll(IMPORT)].flatMap(({ groups: { script, file, module = "", listed = "" } = {} }) =>
    [...(script ?? listed).matchAll(/([\w$*]+)(?:\s+as\s+([\w$]+))?/g)].map(
      ({ 1: name = "", 2: alias }): Sketch["imports"][number] => [alias ?? name, file ?? module, name],
    ),
  );
}

export async function sketchOf(path: string, text: string): Promise<Sketch> {
  const language = languageOf(path, text);
  if (!language) return settingsOf(path, text);
  const code = language.read?.(text, path).text ?? text;
  const reader = new SketchReader(
    dialectOf(language.id),
    code.split("\n").map((line) => line.search(/\S|$/)),
  );
  reader.read(code);
  return { ...reader.sketch, imports: importsIn(code) };
}
