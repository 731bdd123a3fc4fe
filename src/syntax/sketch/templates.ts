// Pages and templates, as the code of their inline scripts and a call `<form>` for each form that has an action.
import { blank, Lines } from "../../languages/shared/source-text.ts";
import { type Call, hole } from "./form.ts";

const TEMPLATE =
  /\.(?:html?|xhtml|j2|jinja2?|njk|twig|erb|ejs|hbs|handlebars|mustache|liquid|gohtml|tmpl|tpl|jsp|ftlh?|h?eex|cshtml|phtml|blade\.php)$/;
const WITH_MARKUP = /\.(?:[jt]sx|vue|svelte|astro|razor|php)$/;
const PLACEHOLDER = /\{\{[^\n]*?\}\}|\{%[^\n]*?%\}|<%[^\n]*?%>|<\?[^\n]*?\?>|\[\[\$[^\n]*?\]\]/g;
const COMMENT = /<!--[\s\S]*?(?:-->|$)/g;

export const isTemplate = (path: string): boolean => TEMPLATE.test(path);
export const mayHaveForms = (path: string): boolean => isTemplate(path) || WITH_MARKUP.test(path);

/** What the server fills in is not known. */
const unknown = (written: string): string => hole(written.match(/\w+/g)?.join(".") ?? "");
const markupOf = (text: string): string => text.replace(COMMENT, blank).replace(PLACEHOLDER, unknown);

/** The inline scripts, each on the lines that it has in the page. */
export function scriptsIn(text: string): string {
  const markup = markupOf(text);
  let [code, end] = ["", 0];
  for (const { 1: tag = "", 2: body = "", index } of markup.matchAll(/(<script\b[^<>]*>)([\s\S]*?)(?:<\/script|$)/gi)) {
    if (/type=["'][^"']*(?:json|template|html)/.test(tag)) continue;
    code += `${markup.slice(end, index + tag.length).replace(/[^\n]+/g, "")};${body}`;
    end = index + tag.length + body.length;
  }
  return code;
}

function addressIn(action: string): string {
  // Thymeleaf writes `@{/path(parameters)}`, and Razor starts at `~`.
  const path = /^@\{([^(]*).*\}$/s.exec(action)?.[1] ?? action.replace(/^~/, "");
  return path.replace(/^['|]|['|]$/g, "").replace(/\$?\{[^{}]*\}|@[\w.]+/g, unknown);
}

/** htmx's attributes send requests as forms do. */
export function formsIn(text: string): Call[] {
  const markup = markupOf(text);
  const lines = new Lines(markup);
  const requestAt = (start: number, length: number, method: string, action: string): Call => {
    const line = lines.lineAt(start);
    const args = [{ value: method }, { value: addressIn(action) }];
    return { name: "<form>", args, line, start: line, end: lines.lineAt(start + length - 1) };
  };
  const forms = [...markup.matchAll(/<form\b(?:=>|[^<>]){0,2000}>/gi)].flatMap(({ 0: tag, index }) => {
    const attribute = (name: string): string | undefined =>
      new RegExp(String.raw`\s${name}=\{?(["'\x60])(.*?)\1`, "is").exec(tag)?.[2];
    const [controller, handler] = [attribute("asp-controller"), attribute("asp-action")];
    const action =
      attribute("th:action") ?? attribute("action") ?? (controller && handler && `/${controller}/${handler}`);
    const method = attribute("(?:th:)?method") ?? (handler ? "post" : "get");
    return action && !/^(?:#|\?|javascript:|mailto:)/.test(action)
      ? [requestAt(index, tag.length, method, action)]
      : [];
  });
  const swaps = [...markup.matchAll(/\bhx-(get|post|put|patch|delete)=(["'])(.+?)\2/g)].map(
    ({ 0: whole, 1: method = "", 3: action = "", index }) => requestAt(index, whole.length, method, action),
  );
  return [...forms, ...swaps];
}
