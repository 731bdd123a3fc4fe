// Markdown becomes an inert document, and only what is listed here is copied from that into the page.
import { Image } from "lucide-preact";
import { Marked } from "marked";
import { type ComponentChildren, h } from "preact";

const KEPT = new Set(
  `b blockquote br code dd del details div dl dt em h1 h2 h3 h4 h5 h6 hr i ins kbd li ol p s samp span strong sub summary
  sup table tbody td tfoot th thead tr ul`.split(/\s+/),
);
/** Wrappers whose content is worth showing, though they are not. */
const UNWRAPPED = new Set(["picture", "source", "center", "font", "section", "figure", "figcaption", "small", "u"]);
const FRONT_MATTER = /^---\n(.*?)\n---(?=\n|$)/s;

export interface Renderers {
  /** Undefined for an address that must not be followed. */
  hrefFor(target: string): string | undefined;
  code(text: string, language: string): ComponentChildren;
}

const marked = new Marked({ gfm: true });

/** Each top-level block carries the line that it starts on. */
function toHtml(source: string): string {
  const tokens = marked.lexer(source.replace(FRONT_MATTER, (_, yaml) => `~~~yaml\n${yaml}\n~~~`));
  let line = 1;
  return tokens
    .map((token) => {
      const html = marked.parser([token]).replace(/^<[\w-]+/, `$& data-line="${line}"`);
      line += token.raw.split("\n").length - 1;
      return html;
    })
    .join("");
}

export function markdownTree(source: string, renderers: Renderers): ComponentChildren {
  // The page's security policy holds in an inert document too, and reports each style that it meets there.
  const html = toHtml(source).replace(/<[a-z][^<>]*>|<\/style>/gi, (tag) =>
    tag.replace(/(?<=^<\/?)style|(?<=\s)style(?=\s*=)/gi, "x-$&"),
  );
  const { body } = new DOMParser().parseFromString(`<body>${html}`, "text/html");
  return [...body.childNodes].map((node) => copyOf(node, renderers));
}

function copyOf(node: Node, renderers: Renderers): ComponentChildren {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element)) return null;
  // A form's fields can shadow any of its properties, so it is never asked for one.
  const tag = node instanceof HTMLFormElement ? "form" : node.localName;
  const children = () => [...node.childNodes].map((child) => copyOf(child, renderers));
  if (KEPT.has(tag)) return h(tag, keptAttributes(node), children());
  if (UNWRAPPED.has(tag)) return children();
  switch (tag) {
    case "a":
      return linkOf(renderers.hrefFor(node.getAttribute("href") ?? ""), children());
    case "img":
      return (
        <span class="image">
          <Image /> {node.getAttribute("alt") || "image"}
        </span>
      );
    case "pre": {
      const language = /language-([\w+#-]+)/.exec(node.querySelector("code")?.className ?? "")?.[1] ?? "";
      return h("pre", keptAttributes(node), renderers.code(node.textContent.trimEnd(), language));
    }
    case "input":
      return node.hasAttribute("checked") ? "☑" : "☐";
    default:
      return (
        <code>
          {new XMLSerializer()
            .serializeToString(node)
            .replace(/ (xmlns|data-line)="[^"]*"/g, "")
            .replaceAll("x-style", "style")}
        </code>
      );
  }
}

function keptAttributes(element: Element): Record<string, string | number | undefined> {
  const number = (name: string): number | undefined => Number(element.getAttribute(name)) || undefined;
  return {
    "data-line": number("data-line"),
    "data-align": element.getAttribute("align") ?? undefined,
    start: number("start"),
    colSpan: number("colspan"),
    rowSpan: number("rowspan"),
    // These scroll when wide, and so must be reachable by keyboard.
    tabIndex: element.matches("table, pre") ? 0 : undefined,
  };
}

function linkOf(href: string | undefined, children: ComponentChildren): ComponentChildren {
  if (href === undefined) return children;
  return h("a", href.startsWith("#") ? { href } : { href, target: "_blank", rel: "noopener noreferrer" }, children);
}
