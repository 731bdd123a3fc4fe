// Scores the executable's `endpoints` against labels.
// Usage: bun scripts/verify/endpoints.ts [--list] <labels> <checkouts>
// <labels> holds repos.json and a <name>.jsonl of `{kind, name, servers, clients, unsure}` for each system.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { endpointRows, type Row } from "./endpoint-rows.ts";

type Place = [file: string, line: number];
type Label = { name: string } & Record<"servers" | "clients" | "unsure", Place[]>;

const TARGETS = { server: 0.97, client: 0.9 };
const { values: flags, positionals } = parseArgs({ allowPositionals: true, options: { list: { type: "boolean" } } });
const [labelsFolder = "", checkouts = ""] = positionals;

const isNear = ([, , , , file, line, end]: Row, [path, at]: Place): boolean =>
  file === path && at >= line - 2 && at <= end + 2;

function f1Of(role: "server" | "client", rows: Row[], labels: Label[]): number {
  const sites = labels.flatMap((label) =>
    label[`${role}s`].map((place) => ({ name: label.name.toLowerCase(), place })),
  );
  const matches = (row: Row, { name, place }: (typeof sites)[number]): boolean =>
    row[1].toLowerCase() === name && isNear(row, place);
  const isUnsure = (row: Row): boolean =>
    labels.some(
      ({ name, servers, clients, unsure }) =>
        (name.toLowerCase() === row[1].toLowerCase() || servers.length + clients.length === 0) &&
        unsure.some((place) => isNear(row, place)),
    );
  const own = rows.filter((row) => row[2] === role);
  const missed = sites.filter((site) => !own.some((row) => matches(row, site)));
  const wrong = own.filter((row) => !sites.some((site) => matches(row, site)) && !isUnsure(row));
  if (flags.list) {
    for (const { name, place } of missed) console.log(`  missed ${role} ${name} ${place.join(":")}`);
    for (const [, name, , , file, line] of wrong) console.log(`  wrong ${role} ${name} ${file}:${line}`);
  }
  const right = sites.length - missed.length;
  return (2 * right) / (2 * right + missed.length + wrong.length);
}

const systems: { name: string; within: string[] }[] = JSON.parse(
  readFileSync(join(labelsFolder, "repos.json"), "utf8"),
);
const means = { server: 0, client: 0 };
for (const { name, within } of systems) {
  const labels = readFileSync(join(labelsFolder, `${name}.jsonl`), "utf8")
    .trim()
    .split("\n")
    .map((line): Label => JSON.parse(line));
  const rows = endpointRows(join(checkouts, name)).filter(
    ([kind, , , , file]) =>
      kind !== "env" && (within.length === 0 || within.some((folder) => file.startsWith(`${folder}/`))),
  );
  const [server, client] = [f1Of("server", rows, labels), f1Of("client", rows, labels)];
  console.log(`| ${name} | ${server.toFixed(3)} | ${client.toFixed(3)} |`);
  means.server += server / systems.length;
  means.client += client / systems.length;
}
console.log(`| Mean | ${means.server.toFixed(3)} | ${means.client.toFixed(3)} |`);
process.exitCode = means.server >= TARGETS.server && means.client >= TARGETS.client ? 0 : 1;
