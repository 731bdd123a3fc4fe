// Asks the compiled executable for a checkout's unused code.
import { LENS, output } from "../bench/harness.ts";

const LIMIT = 500;

interface Section {
  name: string;
  rows: [file: string, line: number, kind: string, name: string][];
}

/** A folder with more rows than one reply holds is asked for in parts. */
export function unusedSections(root: string, under = "."): Section[] {
  const request = JSON.stringify({ project: root, topic: "unused", relative_path: under, limit: LIMIT });
  let report: { sections: Section[]; partial?: string[] };
  do
    report = JSON.parse(
      output([LENS, "call", "insight", request, "--root", root], { env: { ...process.env, PATH: "" } }),
    );
  while (/Call again/.test(String(report.partial)));
  if (/^Unfinished/.test(String(report.partial))) throw new Error(String(report.partial));
  if (report.sections[0]?.rows.length !== LIMIT) return report.sections;
  const prefix = under === "." ? "" : `${under}/`;
  const code = output(["git", "-C", root, "ls-files", under]).match(/^.*\.(?:go|py|[cm]?[jt]sx?)$/gm) ?? [];
  const parts = new Set(code.map((path) => prefix + path.slice(prefix.length).split("/")[0]));
  if (parts.has(`${under}/`)) throw new Error(`${under} has more than ${LIMIT} rows.`);
  const all = [...parts].flatMap((part) => unusedSections(root, part));
  return report.sections.map(({ name }) => ({
    name,
    rows: all.flatMap((each) => (each.name === name ? each.rows : [])),
  }));
}
