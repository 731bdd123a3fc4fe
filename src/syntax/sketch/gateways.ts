// The prefixes that gateways' config files forward: nginx, Spring Cloud Gateway, Zuul, YARP and Ocelot.

/** What starts with `prefix` goes to `host`, with `to` in its place. */
export type Forward = [prefix: string, host: string, to: string];

/** A key of a YAML or JSON file, with the text of all that is under it. */
export interface Section {
  name: string;
  text: string;
}

const NGINX_LOCATION =
  /^[ \t]*location\s+(?:(?:\^~|=|~\*?)\s+)?\^?(\/[\w./-]*)\S*\s*\{((?:[^{}]|\$\{\w+\}|\{[^{}]*\})*)/gm;

/** A pattern's fixed start. */
const startOf = (pattern: string): string => `/${/^\^?\/?([\w./-]*)/.exec(pattern)?.[1]}`;
const field = (text: string, name: string): string | undefined =>
  new RegExp(`\\b${name}"?\\s*[:=]\\s*["']?([^\\s"',]+)`, "i").exec(text)?.[1];

/** The prefix after a rule that replaces the start `from` by `to`. */
function rewritten(prefix: string, from: string | undefined, to: string | undefined): string {
  if (from === undefined || to === undefined) return prefix;
  return `${startOf(to)}/${prefix.slice(startOf(from).length)}`;
}

function nginx(text: string): Forward[] {
  return [...text.matchAll(NGINX_LOCATION)].flatMap(([, prefix = "", body = ""]): Forward[] => {
    const [, host, to] = /\sproxy_pass\s+(\w+:\/\/[^/;]+|\$[^/;]+)([^;]*);/.exec(body) ?? [];
    const [, from, into] = /\srewrite\s+(\S+)\s+(\S+)/.exec(body) ?? [];
    return host ? [[prefix, host, to && !from ? startOf(to) : rewritten(prefix, from, into)]] : [];
  });
}

function springCloud(text: string): Forward[] {
  return text.split(/\n\s*- id:/).flatMap((route) => {
    const [host, paths] = [field(route, "uri"), /\bPath=(.+)/.exec(route)?.[1]];
    const [, from, into] = /RewritePath=(\S+), *(\S+)/.exec(route) ?? [];
    return (host && paths ? paths.split(/, */).map(startOf) : []).map((prefix): Forward => {
      const kept = prefix.split("/").slice(1 + Number(field(route, "StripPrefix") ?? 0));
      const to = `${field(route, "PrefixPath") ?? ""}/${kept.join("/")}`;
      return [prefix, host as string, rewritten(to, from, into)];
    });
  });
}

function zuul({ name, text }: Section): Forward[] {
  const path = field(text, "path") ?? /:\s*(\/\S+)/.exec(text)?.[1];
  const host = field(text, "(?:serviceId|service-id|url)") ?? name.split(".").at(-1) ?? "";
  return path ? [[startOf(path), host, field(text, "strip-?Prefix") === "false" ? startOf(path) : "/"]] : [];
}

function yarp({ text }: Section): Forward[] {
  const [path, host] = [field(text, "Path"), field(text, "ClusterId")];
  if (!path || !host) return [];
  const [pattern, removed] = [field(text, "PathPattern"), field(text, "PathRemovePrefix")];
  const to = pattern ? startOf(pattern) : rewritten(startOf(path), removed, "/");
  return [[startOf(path), host, `${field(text, "PathPrefix") ?? ""}${to}`]];
}

function ocelot(text: string): Forward[] {
  const all = (name: string): string[] =>
    [...text.matchAll(new RegExp(`"${name}"\\s*:\\s*"([^"]*)`, "g"))].map(([, value = ""]) => value);
  const [targets, hosts] = [all("DownstreamPathTemplate"), all("(?:Host|ServiceName)")];
  return all("UpstreamPathTemplate").map((path, at) => [
    startOf(path),
    hosts.length === targets.length ? (hosts[at] as string) : "",
    startOf(targets[at] ?? ""),
  ]);
}

export function forwardsIn(text: string, sections: Section[]): Forward[] {
  const configured = sections.flatMap((section) => {
    if (/(?:^|\.)zuul\.routes\.[^.]+$/.test(section.name)) return zuul(section);
    if (/^ReverseProxy\.Routes\.[^.]+$/.test(section.name)) return yarp(section);
    return /gateway\.(?:[\w.]+\.)?routes$/.test(section.name) ? springCloud(section.text) : [];
  });
  return [...nginx(text), ...ocelot(text), ...configured];
}
