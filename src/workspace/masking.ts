export const MASK = "[REDACTED]";

/** Every private-key block has this in its first line. */
export const KEY_BLOCK_HINT = "PRIVATE KEY";

/** From and to, in UTF-16 units. */
type Span = [start: number, end: number];

// Each starts at a word boundary, or after an escape such as the `\n` inside a string literal.
const API_TOKEN = new RegExp(
  String.raw`(?<![A-Za-z0-9](?<!\\[nrt]|%[0-9A-F]{2}))(?:${[
    "(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}(?![A-Za-z0-9])",
    "gh[pousr]_[A-Za-z0-9]{30,}",
    String.raw`github_pat_\w{22,}`,
    String.raw`glpat-[\w-]{20,}`,
    "npm_[A-Za-z0-9]{36,}",
    String.raw`xox[abeoprs]-[\w-]{10,}`,
    String.raw`xapp-\d-[\w-]{10,}`,
    String.raw`AIza[\w-]{35,}`,
    String.raw`ya29\.[\w-]{30,}`,
    String.raw`GOCSPX-[\w-]{20,}`,
    String.raw`sk-(?:ant|proj|svcacct|admin)-[\w-]{20,}`,
    "sk-[A-Za-z0-9]{32,}",
    "[sr]k_live_[A-Za-z0-9]{20,}",
    String.raw`(?<![-_])eyJ[\w-]{8,}\.e[wy][\w-]{6,}\.[\w-]*`,
  ].join("|")})`,
  "g",
);

/** Secrets known by what stands before them; the capture is what gets masked. */
const URL_PASSWORD = /:\/\/[^\s/:?#"'`<>]{0,256}:([^\s/?"'`<>]{1,256})@[\w[$]/dg;
const LABELLED_SECRETS = [
  /aws_?secret_?(?:access_?)?key["']?[ \t]{0,16}[:=][ \t]{0,16}["']?([A-Za-z0-9/+]{40})(?![A-Za-z0-9/+])/dgi,
  /hooks\.slack\.com\/services\/(T[A-Z0-9]+\/B[A-Z0-9]+\/[A-Za-z0-9]{20,})/dg,
];

/** `${PASSWORD}`, `$PASSWORD`, `{password}`, `#{password}`, `%s`, `%PASSWORD%`, `***`, or the mask itself. */
const PLACEHOLDER = /^(?:[$#]?\{.*|\$\(.*|\\\(.*|\$[A-Za-z_]\w*|%[sdv]|%\(\w+\)s|%[A-Za-z_]+%|\*+|\[.*\])$/;

const KEY_BEGIN = /-{4,5} ?BEGIN [A-Z0-9 ]{0,32}PRIVATE KEY(?: BLOCK)? ?-{4,5}/g;
const KEY_END = /-{4,5} ?END [A-Z0-9 ]{0,32}PRIVATE KEY(?: BLOCK)? ?-{4,5}/;
const MAX_KEY_LENGTH = 32 * 1024;
const BASE64_RUN = /[A-Za-z0-9+/]{40}/;
const BARE_BODY = /^(?:\s|\\[nr])*[A-Za-z0-9+/](?:[\w+/=\r\n]|\\[nr]|(?<=\n[ \t]*)[ \t])*$/;
const UNENDED_BODY = /^(?:(?:[\s"'+#>*]|\\[nr]){1,64}(?:[A-Za-z0-9+/=]{16,}|[A-Za-z-]+: [\w,-]+))+/;

/** Whether a text could hold a token: one quick scan that spares most texts the others. */
const ANY_HINT =
  /PRIVATE KEY|:\/\/\S{0,512}@|A[KSBC][IC]A|gh[pousr]_|_pat_|glpat-|npm_|xox|xapp-|AIza|ya29|GOCSPX|sk-|_live_|eyJ|[aA][wW][sS]_?[sS]|slack\.com/;

/** Code that only names the two markers, to parse or print a key, has no key material between them. */
function keyBlockSpans(text: string): Span[] {
  const spans: Span[] = [];
  for (const begin of text.matchAll(KEY_BEGIN)) {
    const bodyStart = begin.index + begin[0].length;
    const rest = text.slice(bodyStart, bodyStart + MAX_KEY_LENGTH);
    const ahead = rest.slice(0, (rest.search(KEY_BEGIN) + 1 || rest.length + 1) - 1);
    const end = KEY_END.exec(ahead);
    const body = ahead.slice(0, end?.index);
    if (end && (BASE64_RUN.test(body) || BARE_BODY.test(body))) {
      spans.push([begin.index, bodyStart + end.index + end[0].length]);
    } else {
      const material = UNENDED_BODY.exec(body)?.[0] ?? "";
      if (/[A-Za-z0-9+/]{24}/.test(material)) spans.push([begin.index, bodyStart + material.length]);
    }
  }
  return spans;
}

function tokenSpans(text: string): Span[] {
  if (!ANY_HINT.test(text)) return [];
  const spans = keyBlockSpans(text);
  for (const match of text.matchAll(API_TOKEN)) spans.push([match.index, match.index + match[0].length]);
  for (const pattern of [URL_PASSWORD, ...LABELLED_SECRETS]) {
    for (const match of text.matchAll(pattern)) {
      if (!PLACEHOLDER.test(match[1] as string)) spans.push(match.indices?.[1] as Span);
    }
  }
  return spans.sort((a, b) => a[0] - b[0]);
}

/** The tokens of a well-known shape in a text. */
export function tokensIn(text: string): string[] {
  return tokenSpans(text).map(([start, end]) => text.slice(start, end));
}

/** Masks each token, line by line, so that line numbers hold. Mask a whole text before cutting it, never after. */
export function maskTokens(text: string, mask: string = MASK): string {
  let masked = "";
  let position = 0;
  for (const [start, end] of tokenSpans(text)) {
    if (end <= position) continue;
    if (start >= position) masked += text.slice(position, start);
    masked += text.slice(Math.max(start, position), end).replace(/[^\r\n]+/g, mask);
    position = end;
  }
  return masked + text.slice(position);
}
