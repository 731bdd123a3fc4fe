import { type Fields, itemsOf, tableAt, textOf } from "../../workspace/manifest-formats/manifest.ts";
import type { Parsed } from "./finder.ts";

export const SEVERITIES = ["error", "warning", "note"] as const;

export interface Problem {
  /** Empty for a problem of the whole project. */
  file: string;
  line: number | null;
  severity: (typeof SEVERITIES)[number];
  rule: string | null;
  message: string;
}

const tablesOf = (value: unknown): Fields[] => itemsOf(value).map((item) => tableAt(item));
const lineOf = (value: unknown): number | null => (Number(value) > 0 ? Number(value) : null);

/** ESLint's `json` and `json-with-metadata`. */
function eslintProblems(results: unknown): Problem[] {
  return tablesOf(results).flatMap(({ filePath, messages }) =>
    tablesOf(messages).map(({ line, severity, ruleId, message }) => ({
      file: textOf(filePath) ?? "",
      line: lineOf(line),
      severity: Number(severity) === 2 ? "error" : "warning",
      rule: textOf(ruleId) ?? null,
      message: textOf(message) ?? "",
    })),
  );
}

/** Pylint's `json` and `json2`. */
function pylintProblems(messages: unknown): Problem[] {
  return tablesOf(messages).map(({ path, line, type, symbol, message }) => ({
    file: textOf(path) ?? "",
    line: lineOf(line),
    severity: type === "fatal" || type === "error" ? "error" : type === "warning" ? "warning" : "note",
    rule: textOf(symbol) ?? null,
    message: textOf(message) ?? "",
  }));
}

/** An artifact's path, with its chain of base URIs put before it. */
function sarifPath(run: Fields, location: Fields): string {
  const artifact = location.uri ? location : tableAt(tablesOf(run.artifacts)[Number(location.index)], "location");
  let uri = textOf(artifact.uri) ?? "";
  const seen = new Set<unknown>();
  for (let id = artifact.uriBaseId; typeof id === "string" && !seen.has(id) && !/^(?:\/|file:)/.test(uri); ) {
    seen.add(id);
    const base = tableAt(run.originalUriBaseIds, id);
    uri = (textOf(base.uri) ?? "") + uri;
    id = base.uriBaseId;
  }
  const path = uri.replace(/^file:(?:\/\/[^/]*)?(?:\/(?=[A-Za-z]:))?/, "");
  return path.replace(/(?:%[\da-f]{2})+/gi, (escapes) => Buffer.from(escapes.replaceAll("%", ""), "hex").toString());
}

function isSarifProblem({ kind = "fail", suppressions, baselineState }: Fields): boolean {
  const isSuppressed = tablesOf(suppressions).some(({ status = "accepted" }) => status === "accepted");
  return kind !== "pass" && kind !== "notApplicable" && baselineState !== "absent" && !isSuppressed;
}

function sarifProblems(run: Fields): Problem[] {
  const tool = tableAt(run.tool);
  const driverRules = tablesOf(tableAt(tool.driver).rules);
  const rules = new Map(
    [...tablesOf(tool.extensions).flatMap((each) => tablesOf(each.rules)), ...driverRules].map((rule) => [
      rule.id,
      rule,
    ]),
  );
  return tablesOf(run.results)
    .filter(isSarifProblem)
    .map((result) => {
      const id = result.ruleId ?? tableAt(result.rule).id;
      const rule = rules.get(id) ?? driverRules[Number(result.ruleIndex ?? tableAt(result.rule).index)] ?? {};
      const place = tableAt(itemsOf(result.locations)[0], "physicalLocation");
      const level =
        result.level ??
        ((result.kind ?? "fail") === "fail" ? (tableAt(rule.defaultConfiguration).level ?? "warning") : "none");
      const message = tableAt(result.message);
      const template = textOf(message.text) ?? textOf(tableAt(rule.messageStrings, String(message.id)).text) ?? "";
      return {
        file: sarifPath(run, tableAt(place.artifactLocation)),
        line: lineOf(tableAt(place.region).startLine),
        severity: level === "error" || level === "warning" ? level : "note",
        rule: textOf(id ?? rule.id) ?? null,
        message: template.replace(/\{(\d+)\}/g, (whole, index) => textOf(itemsOf(message.arguments)[index]) ?? whole),
      };
    });
}

/** Captured output may begin with other lines, such as the two that `npm run` prints, or a `[warn]`. */
const JSON_START = /^[ \t]*(?:\{\s*"|\[\s*[{\]])/m;
const MAX_BANNER_LENGTH = 4000;

export function parseLint(text: string): Parsed<Problem> | undefined {
  const start = text.slice(0, MAX_BANNER_LENGTH).search(JSON_START);
  if (start < 0) return undefined;
  const json: unknown = JSON.parse(text.slice(start));
  const { runs, results, messages, statistics } = tableAt(json);
  if (Array.isArray(runs)) return { format: "SARIF", entries: tablesOf(runs).flatMap(sarifProblems) };
  if (Array.isArray(messages) && statistics) return { format: "pylint", entries: pylintProblems(messages) };
  const list = Array.isArray(json) ? json : results;
  if (!Array.isArray(list)) return undefined;
  // A clean run of pylint prints an empty list.
  if (list.length === 0) return { format: "JSON", entries: [] };
  const first = tableAt(list[0]);
  if ("filePath" in first) return { format: "ESLint", entries: eslintProblems(list) };
  return "symbol" in first && "path" in first ? { format: "pylint", entries: pylintProblems(list) } : undefined;
}
