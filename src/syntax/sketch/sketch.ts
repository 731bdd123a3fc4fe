import { languageOf } from "../../languages/index.ts";
import type { Lexicon } from "../../languages/language.ts";
import { Lines } from "../../languages/shared/source-text.ts";
import type { Binding, Sketch } from "./form.ts";
import { unrollLoops } from "./loops.ts";
import { SketchReader } from "./reader.ts";
import { settingsOf } from "./settings.ts";
import { formsIn, isTemplate, mayHaveForms, scriptsIn } from "./templates.ts";

const IMPORT =
  /^(?:import|export)\s+(?<script>[\w$\s,{}*]+?)\s+from\s+["'](?<file>[^"']+)|^[ \t]*from\s+(?<module>[\w.]+)\s+import\s+(?<listed>\([^)]*\)|.*)/gm;

const INJECTED =
  /@(?:Value\(\s*"([^"\n]*)"|ConfigProperty\(\s*name\s*=\s*"([^"\n]*)"[^()]*)\s*\)[\w\s]{0,80}?(\w+)\s*[;,=):]/g;
const REQUIRED = /\{([\w$\s,:]+)\}\s*=\s*require\(["']([^"']+)/g;

function importsIn(text: string): Sketch["imports"] {
  const required = [...text.matchAll(REQUIRED)].flatMap(([, names = "", file = ""]) =>
    [...names.matchAll(/([\w$]+)(?:\s*:\s*([\w$]+))?/g)].map(([, name = "", alias]): Sketch["imports"][number] => [
      alias ?? name,
      file,
      name,
    ]),
  );
  const imported = [...text.matchAll(IMPORT)].flatMap(({ groups: { script, file, module = "", listed = "" } = {} }) =>
    [...(script ?? listed).matchAll(/([\w$*]+)(?:\s+as\s+([\w$]+))?/g)].map(
      ({ 1: name = "", 2: alias }): Sketch["imports"][number] => [alias ?? name, file ?? module, name],
    ),
  );
  return [...imported, ...required];
}

/** Spring's and MicroProfile's injected settings, as assignments to the field or parameter that follows. */
function injectedIn(code: string): Binding[] {
  const lines = new Lines(code);
  return [...code.matchAll(INJECTED)].map(({ 1: value, 2: key, 3: name = "", index }) => ({
    name,
    value: value ?? `\${${key}}`,
    line: lines.lineAt(index),
  }));
}

function readCode(sketch: Sketch, code: string, lexicon: Lexicon = {}): void {
  const lines = code.split("\n");
  const indents = lines.map((line) => line.search(/\S|$/));
  new SketchReader(sketch, lexicon, indents).read(code);
  unrollLoops(sketch, lines, indents);
  sketch.bindings = sketch.bindings.concat(injectedIn(code));
  sketch.imports = sketch.imports.concat(importsIn(code));
}

export async function sketchOf(path: string, text: string): Promise<Sketch> {
  const language = languageOf(path, text);
  if (!language && !isTemplate(path)) return settingsOf(path, text);
  const sketch: Sketch = { calls: [], bindings: [], imports: [] };
  if (language) readCode(sketch, language.read?.(text, path).text ?? text, language.lexicon);
  if (isTemplate(path)) readCode(sketch, scriptsIn(text));
  return mayHaveForms(path) ? { ...sketch, calls: [...sketch.calls, ...formsIn(text)] } : sketch;
}
