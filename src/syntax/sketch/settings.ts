// Deployment and config files, as the calls `setenv`, `workload`, `proxy` and `operation` and as bindings of their keys.
import { nest } from "../../languages/outlines/entries.ts";
import { jsonKeys, yamlKeys } from "../../languages/outlines/keys.ts";
import type { Definition } from "../../languages/shared/facts.ts";
import { Lines } from "../../languages/shared/source-text.ts";
import type { Sketch } from "./form.ts";
import { forwardsIn } from "./gateways.ts";
import { objectsIn, workloadsIn } from "./workloads.ts";

const valueIn = (line: string): string => line.replace(/^[^:]*:\s*["']?|["']?,?\s*(?:\s#.*)?$/g, "");

export function settingsOf(path: string, text: string): Sketch {
  const [sketch, lines]: [Sketch, Lines] = [{ calls: [], bindings: [], imports: [] }, new Lines(text)];
  const add = (name: string, line: number, ...args: string[]): unknown =>
    sketch.calls.push({ name, args: args.map((value) => ({ value })), line, start: line, end: line });

  for (const { 1: pairs = "", index } of /dockerfile|containerfile/i.test(path)
    ? text.matchAll(/^ENV\s+((?:.*\\\n)*.*)/gm)
    : [])
    for (const found of pairs.matchAll(/(?<!\S)(\w+)=(\S*)|^(\w+) +(.*)/g))
      add("setenv", lines.lineAt(index + 4 + found.index), found[1] ?? found[3] ?? "", found[2] ?? found[4] ?? "");
  for (const { 1: name = "", 2: value = "", index } of path.endsWith(".properties")
    ? text.matchAll(/^([\w.-]+) *= *(.*)/gm)
    : [])
    sketch.bindings.push({ name, value, line: lines.lineAt(index) });

  const keys = nest(/\.ya?ml$/.test(path) ? yamlKeys(text) : path.endsWith(".json") ? jsonKeys(text) : [], text);
  const valueFor = ({ line }: Definition): string => valueIn(lines.trimmed(line));
  for (const { names, line, end } of /\.ya?ml$/.test(path) ? workloadsIn(keys, valueFor) : [])
    sketch.calls.push({
      name: "workload",
      args: names.filter(Boolean).map((value) => ({ value })),
      line,
      start: line,
      end,
    });
  // A Secret has `data` too, and may share a ConfigMap's file.
  const inSecrets = new Set(
    objectsIn(keys)
      .filter((object) => object.some((key) => key.name === "kind" && valueFor(key) === "Secret"))
      .flat(),
  );
  for (const [at, { name, shortName, line, end, parent }] of keys.entries()) {
    const [value, holder] = [valueIn(lines.trimmed(line)), keys[parent]?.shortName ?? ""];
    const body = (last: number): string => text.slice(lines.startOf(line), lines.startOf(last + 1));
    if (value && line === end) sketch.bindings.push({ name, value, line });
    const route = shortName === "operationId" ? keys[keys[parent]?.parent ?? -1]?.shortName : undefined;
    if (route?.startsWith("/")) add("operation", line, value, holder, route);
    else if (holder === "env" && shortName === "name")
      add("setenv", line, value, keys[at + 1]?.shortName === "value" ? valueIn(lines.trimmed(line + 1)) : "");
    else if (
      /^(?:env|environment|variables|data)$/.test(holder) &&
      /^[A-Z][A-Za-z\d_]*$/.test(shortName) &&
      (holder !== "data" || (text.includes("kind: ConfigMap") && !inSecrets.has(keys[at] as Definition)))
    )
      add("setenv", line, shortName, value);
    else if (shortName === "environment")
      for (const found of body(end).matchAll(/^[ \t]*- *["']?(\w+)(?:=([^"'\n]*))?/gm))
        add("setenv", lines.lineAt(lines.startOf(line) + found.index), found[1] ?? "", found[2] ?? "");
  }
  const sections = keys
    .filter(({ name }) => /routes/i.test(name))
    .map(({ name, line, end }) => ({ name, text: text.slice(lines.startOf(line), lines.startOf(end + 1)) }));
  for (const forward of forwardsIn(text, sections)) add("proxy", 1, ...forward);
  return sketch;
}
