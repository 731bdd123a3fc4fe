import { csharp } from "../csharp/index.ts";
import type { Grammar, Language, Reading } from "../language.ts";
import { blank } from "../shared/source-text.ts";
import { afterBrackets, componentNameOf, Translation } from "../shared/translation.ts";

const DIRECTIVE =
  /^[ \t]*@(using(?! *\()|inject|inherits|implements|namespace|model|page|layout|attribute|typeparam|rendermode|addTagHelper)\b *(.*?);?[ \t]*$/gm;
const TOKEN =
  /<([A-Z][\w.]*)(?=[\s/>])|\s(@on\w+|@bind[\w:-]*|On[A-Z]\w*)="(?!@\()@?([^"]+)"|(?<![\w@])@(?:(code|functions)\s*(?=\{)|(if|foreach|for|while|switch|using) *(?=\()|(?=[({])|(?:await )?[A-Za-z_]\w*)/g;
/** A property named `_` is no definition, and holds the statements of the markup. */
const [OPEN, CLOSE] = ["object _{get{", "}}"];

/** The end of `a.b(c)[d].e`, from the end of its first name. */
function afterChain(text: string, start: number): number {
  for (let at = start; ; ) {
    const member = /^[?!]?\.[A-Za-z_]\w*/.exec(text.slice(at, at + 100))?.[0];
    if (member) at += member.length;
    else if (text[at] === "(" || text[at] === "[") at = afterBrackets(text, at);
    else return at;
  }
}

function putMarkup(markup: string, code: Translation): void {
  const token = new RegExp(TOKEN);
  for (let found = token.exec(markup); found; found = token.exec(markup)) {
    const { 0: whole, 1: tag, 2: attribute, 3: value = "", 4: members, 5: keyword, index } = found;
    const start = token.lastIndex;
    if (tag) code.put(index, `new ${tag}();`);
    else if (attribute)
      code.put(index + 1, /^(?!@bind)/.test(attribute) && /^[\w.]+$/.test(value) ? `${value}();` : `_=${value};`);
    else if (!members && !keyword && whole !== "@") {
      token.lastIndex = afterChain(markup, start);
      code.put(index, `_=${markup.slice(index + 1, token.lastIndex)};`);
    } else {
      const end = afterBrackets(markup, start);
      const inner = markup.slice(start + 1, end - 1);
      const [, item, items] = (keyword === "foreach" && /^([\s\S]*?)\sin\s([\s\S]*)$/.exec(inner)) || [];
      // A block that mixes markup into its statements is read as markup.
      if (!members && markup[start] === "{" && /^\s*<\w/m.test(inner)) continue;
      if (members) code.put(start, `${CLOSE}${inner}${OPEN}`);
      else if (item) code.put(start, `${item}=(${items})[0];`);
      else code.put(start, markup[start] === "{" ? inner : keyword ? `${keyword}(${inner}){}` : `_=${inner};`);
      token.lastIndex = end;
    }
  }
}

/** The class that the compiler would make. Directives that must precede it stand on the first line. */
function read(text: string, path: string): Reading {
  const [code, component] = [new Translation(text), componentNameOf(path)];
  const [head, bases, fields]: [string[], string[], [number, string][]] = [[], [], []];
  const isShared = /(?:^|\/)_(?:View)?Imports\.\w+$/.test(path);
  const markup = text
    .replace(/@\*[\s\S]*?(?:\*@|$)|<style\b[\s\S]*?(?:<\/style>|$)/g, blank)
    .replace(DIRECTIVE, (whole, directive, value, at) => {
      if (directive === "using") head.unshift(`${isShared ? "global " : ""}using ${value};`);
      else if (directive === "namespace") head.push(`namespace ${value};`);
      else if (directive === "inherits" || directive === "implements") bases.push(value);
      else if (directive === "inject" || directive === "model")
        fields.push([at, `${CLOSE}${value}${directive === "model" ? " Model" : ""};${OPEN}`]);
      return blank(whole);
    });
  code.put(0, head.join(""));
  if (!isShared) {
    code.put(0, `public partial class ${component}${bases.length > 0 ? `:${bases}` : ""}{${OPEN}`);
    for (const field of fields) code.put(...field);
    putMarkup(markup, code);
    code.put(text.length, `${CLOSE}}`);
  }
  return { grammar: csharp.grammar as Grammar, text: code.toString(), isTranslated: true, component };
}

export const razor: Language = {
  id: "razor",
  name: "Razor",
  extensions: [".razor", ".cshtml"],
  lexicon: { hasBracketAnnotations: true },
  isNamedByFile: true,
  grammar: csharp.grammar,
  links: csharp.links,
  bareCode: (text) => text,
  read,
};
