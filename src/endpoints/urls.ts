/** What `hole` writes. */
export const HOLE = /‹[^›]*›/g;
export const isKnown = (text: string): boolean => text !== "" && !text.includes("‹");

export const METHOD = /^(?:get|post|put|patch|delete|head|options)$/i;
const PARAMETER = /‹|^\*|^[~@]?:|[{<]|^\[.*\]$|\(/;

/** Each parameter becomes `{}`, with no query and no trailing slash. */
export function routePath(written: string): string {
  const flat = written
    .replace(/\((?:\?P<\w+>)?[^()]*\)|\{(?:[^{}]|\{[^{}]*\})*\}|<[^<>]*>/g, "{}")
    .replace(/(?<=\w)\*+$/, "/*")
    .replace(/\?.*|[\^$]/gs, "")
    .replace(/[^/]+\/+\.\.(?=\/)/g, "");
  return `/${flat
    .split("/")
    .filter(Boolean)
    .map((segment) => (PARAMETER.test(segment) ? "{}" : segment))
    .join("/")}`;
}

export const routeName = (method: string, path: string): string =>
  `${METHOD.test(method) ? method.toUpperCase() : "ANY"} ${routePath(path)}`;

/** Undefined when no part of the path is known. */
export function readUrl(text: string): { path: string; via: string; hasOpenBase: boolean } | undefined {
  const [, base = "", rest = ""] =
    /^((?:[\w+]+:|‹[^›]*›:|‹[^›]*protocol›)\/\/[^/?]*|[\w.-]+:\d+|(?:‹[^›]*›|:\d*)*)([^?#]*)/.exec(text.trim()) ?? [];
  // What is appended to the last word is a query or more of the path.
  const path = routePath(rest.replace(/(?<=\w)‹[^›]*›$/, "").replace(HOLE, "{}"));
  const isRoot =
    path === "/" && (rest === "/" || /\/\/[^‹]*$/.test(base) || (rest === "" && /\/\/‹[^›]*›$/.test(base)));
  if (/\s/.test(path) || (!/[A-Za-z]/.test(path) && !isRoot)) return undefined;
  return {
    path,
    via: base.replace(/^.*\/\/|:\d+/g, ""),
    hasOpenBase: base === "" ? !rest.startsWith("/") : base.endsWith("›"),
  };
}

export const segmentsOf = (name: string): string[] =>
  name
    .slice(name.indexOf("/") + 1)
    .split("/")
    .filter(Boolean);

/** How well a request's segments fit a route's; undefined if they do not. A literal beats a parameter. */
export function fitOf(request: string[], route: string[]): number | undefined {
  if (request.length !== route.length) return undefined;
  let fit = 0;
  for (const [at, segment] of route.entries()) {
    if (segment.toLowerCase() === request[at]?.toLowerCase()) fit += 2;
    else if (segment === "{}") fit += 1;
    else return undefined;
  }
  return fit;
}

export function methodsAgree(a: string, b: string): boolean {
  const [first, second] = [a, b].map((name) => name.split(" ")[0]);
  return first === second || first === "ANY" || second === "ANY";
}
