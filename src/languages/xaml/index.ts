import { csharp } from "../csharp/index.ts";
import type { Grammar, Language, Reading } from "../language.ts";
import { blank } from "../shared/source-text.ts";
import { Translation } from "../shared/translation.ts";

const TOKEN = /<(\w+:\w+)(?=[\s/>])|(?<=\s)([\w:.]+)="([^"]*)"/g;
const EVENT = /^(?!Is|Has)\w*(?:Click|ed|ing|Up|Down|Enter|Leave|Move|Focus|Drop|Startup|Exit)$/;
const BINDING = /\{(Binding|CompiledBinding|x:Bind) +(?:Path=)?([A-Za-z_][\w.]*)(?![\w.]*=)/g;

/** The part of its code-behind class that the compiler would make. */
function read(text: string): Reading {
  const code = new Translation(text);
  const markup = text.replace(/<!--[\s\S]*?(?:-->|$)/g, blank);
  const prefixes = new Map(
    [...markup.matchAll(/xmlns:(\w+)="(?:clr-namespace|using):([\w.]+)/g)].map(([, prefix, namespace]) => [
      prefix,
      namespace,
    ]),
  );
  const typeOf = (written: string): string | undefined => {
    const [, prefix, name] = /(\w+):([\w.]+)\}?$/.exec(written) ?? [];
    return prefixes.has(prefix) ? `${prefixes.get(prefix)}.${name}` : undefined;
  };
  const [, namespace, component] = /\sx:Class="(?:([\w.]+)\.)?(\w+)"/.exec(markup) ?? [];
  if (component) code.put(0, `${namespace ? `namespace ${namespace};` : ""}partial class ${component}{object _{get{`);
  let context = "_";
  for (const { 1: tag, 2: attribute = "", 3: value = "", index } of markup.matchAll(TOKEN)) {
    const type = typeOf(tag ?? value);
    if (type) code.put(index, tag ? `new ${type}();` : `_=${value.includes("x:Static") ? type : `typeof(${type})`};`);
    if (type && attribute.endsWith("DataType")) context = `((${type})_)`;
    if (EVENT.test(attribute) && /^(?!True$|False$)[A-Za-z_]\w*$/.test(value)) code.put(index, `${value}(_,_);`);
    for (const [, kind, member] of value.matchAll(BINDING))
      code.put(index, `_=${kind === "x:Bind" ? "this" : context}.${member};`);
  }
  if (component) code.put(text.length, "}}}");
  return { grammar: csharp.grammar as Grammar, text: code.toString(), isTranslated: true, component };
}

export const xaml: Language = {
  id: "xaml",
  name: "XAML",
  extensions: [".xaml", ".axaml"],
  grammar: csharp.grammar,
  links: csharp.links,
  bareCode: (text) => text,
  read,
};
