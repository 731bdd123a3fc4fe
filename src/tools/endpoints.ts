import * as z from "zod";
import { counted, firstFew } from "../base/text.ts";
import { type Endpoint, KINDS, type Kind, type Site } from "../endpoints/site.ts";
import { defineTool } from "./framework/define.ts";
import { cursor, limit, selector } from "./framework/parameters.ts";
import { type List, listOf, renderRest } from "./framework/replies.ts";

type Row = [
  kind: string,
  name: string,
  role: string,
  project: string,
  file: string,
  line: number,
  end: number,
  symbol: string | null,
  service: string | null,
  confidence: string,
];
type Edge = [from: string, to: string, kind: string, endpoints: string[]];

export interface EndpointsData extends List<Row | Edge> {
  unresolved: number;
  /** For the text alone, by row: what a handler calls, or what calls a client. It saves a second call. */
  shown?: string[][];
  /** For the text alone, by row: where a handler is, if not in the file of its route. */
  handlers?: (string | undefined)[];
}

const FIELDS = ["kind", "name", "role", "project", "file", "line", "end", "symbol", "service", "confidence"];

const FEW = { rows: 6, neighbours: 3 };

function rowsOf({ kind, name, service, servers, clients }: Endpoint): [Row, Site][] {
  const rowOf = ({ role, project, path, line, end, symbol }: Site, confidence: string): Row => [
    kind,
    name,
    role,
    project.label,
    path,
    line,
    end,
    symbol?.definition.name ?? null,
    service ?? null,
    confidence,
  ];
  return [...servers.map((site) => ({ site, confidence: "exact" })), ...clients].map(({ site, confidence }) => [
    rowOf(site, confidence),
    site,
  ]);
}

export const endpoints = defineTool({
  name: "endpoints",
  toolset: "code",
  description: "Who serves and who calls routes, RPCs, topics and env variables, across services.",
  input: {
    query: z.string().optional().describe("Name or URL: GET /owners/7"),
    ...selector,
    kind: z.enum(KINDS).optional().describe("Only these"),
    role: z.enum(["server", "client"]).optional().describe("Only this side"),
    view: z.enum(["links", "services", "unmatched"]).default("links").describe("What to list"),
    tests: z.boolean().default(false).describe("Include tests"),
    limit: limit.optional(),
    cursor,
  },
  lean: { omits: ["group", "scope", "role", "tests", "limit"] },
  reference: `A list of \`${FIELDS.join(", ")}\`, and beside it \`unresolved\`, the number of
requests whose URL could not be worked out. In \`services\`, a row is \`from, to, kind, endpoints\`. With no selector, every project
is read. See [Endpoints](endpoints.md).`,
  async run({ workspace, job, isText }, args): Promise<EndpointsData> {
    const { findEndpoints, talksOf } = await import("../endpoints/endpoints.ts");
    const found = await findEndpoints(job, workspace, {
      ...args,
      projects: await workspace.registry.select(job, args),
    });
    const unknownAt = (wanted: Kind): string[] =>
      found.unresolved.filter(({ kind }) => kind === wanted).map(({ path, line }) => `${path}:${line}`);
    const [places, topics] = [unknownAt("http"), unknownAt("message")];
    const unresolved = places.length;
    if (places.length > 0 && (args.view === "unmatched" || found.endpoints.length === 0))
      job.omit(`The URL is not known at ${firstFew(places)}.`);
    if (topics.length > 0 && (found.endpoints.length === 0 || found.endpoints.some(({ kind }) => kind === "message")))
      job.omit(`The topic is not known at ${firstFew(topics)}.`);
    if (found.prefixed.length > 0) {
      const requests = found.prefixed.map(
        ({ name, project, path, line }) => `${name} at ${project.label} ${path}:${line}`,
      );
      job.omit(`With a prefix that no known gateway strips: ${firstFew(requests)}.`);
    }
    if (args.view === "services") {
      const rows = talksOf(found.endpoints).map(({ from, to, kind, names }): Edge => [from, to, kind, names]);
      return { ...listOf(job, { fields: ["from", "to", "kind", "endpoints"], rows }, args), unresolved };
    }
    const isShown = ({ servers, clients }: Endpoint): boolean =>
      args.view === "links" || servers.length === 0 || clients.every(({ confidence }) => confidence === "name");
    const sites = new Map(found.endpoints.filter(isShown).flatMap(rowsOf));
    const rows = [...sites.keys()].filter(([, , role]) => (args.role ?? role) === role);
    const list = listOf(job, { fields: FIELDS, rows }, args, (row) => `${row[1]} ${row[4]} ${row[7]}`);
    if (!isText || args.query === undefined) return { ...list, unresolved };
    const handlers = list.rows.map((row) => {
      const { path, symbol } = sites.get(row) as Site;
      return symbol && symbol.path !== path ? `${symbol.path}:${symbol.definition.line}` : undefined;
    });
    if (rows.length > FEW.rows) return { ...list, unresolved, handlers };
    const { neighboursOf } = await import("../endpoints/neighbours.ts");
    await (await import("../endpoints/path-mentions.ts")).reportPathMentions(job, workspace, found.endpoints);
    const shown: string[][] = [];
    for (const row of list.rows) shown.push(await neighboursOf(job, workspace, sites.get(row) as Site));
    return { ...list, unresolved, handlers, shown };
  },
  render(data, { view, project }, isUnfinished) {
    const lines =
      view === "services"
        ? (data.rows as Edge[]).map(([from, to, kind, names]) => `${from} -> ${to} ${kind}: ${names.join(", ")}`)
        : renderRows(data.rows as Row[], project, data);
    const nothing =
      data.total === 0 && !isUnfinished
        ? ["No endpoint found among the frameworks that are known; search finds text."]
        : [];
    const unknown =
      data.unresolved > 0 &&
      (view === "services" || data.rows.length === 0 || data.rows.some(([kind]) => kind === "http"))
        ? [`[unresolved: ${counted(data.unresolved, "request")} with an unknown URL]`]
        : [];
    return [...lines, ...nothing, ...renderRest(data), ...unknown].join("\n");
  },
});

/** Each endpoint as a heading over its two sides. A row without a mark is exact, and a project is named when it changes. */
function renderRows(rows: Row[], selected: string | undefined, { shown = [], handlers = [] }: EndpointsData): string[] {
  return rows.flatMap(([kind, name, role, project, file, line, , symbol, service, confidence], at) => {
    const before = rows[at - 1];
    const isNew = before?.[1] !== name || before[8] !== service;
    const place = `${project === (before?.[3] ?? selected) ? "" : `${project} `}${file}:${line}`;
    return [
      ...(isNew ? [`# ${kind === "http" ? "" : `${kind} `}${name} (${service ?? "no server here"})`] : []),
      `${role} ${place}${symbol ? ` ${symbol}` : ""}${handlers[at] ? ` at ${handlers[at]}` : ""}${confidence === "exact" ? "" : ` [${confidence}]`}`,
      ...(shown[at]?.length
        ? [`  ${role === "server" ? "calls" : "called by"} ${firstFew(shown[at], FEW.neighbours)}`]
        : []),
    ];
  });
}
