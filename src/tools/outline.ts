import { LensError } from "../base/errors.ts";
import { tryLstat } from "../base/files.ts";
import type { Job } from "../base/job.ts";
import { pageOf } from "../base/paging.ts";
import { counted, quoted } from "../base/text.ts";
import type { DefinitionKind } from "../languages/shared/facts.ts";
import type { MappedFile } from "../symbols/folder-map.ts";
import type { Project } from "../workspace/project.ts";
import { type Call, defineTool } from "./framework/define.ts";
import { cursor, limit, project, relativePath, revision } from "./framework/parameters.ts";
import { type List, listOf, renderRest, type Table } from "./framework/replies.ts";
import { type AnnotationRow, annotationLine, annotationsFor } from "./outline-annotations.ts";
import { outlineLine, renderFileOutline } from "./outline-text.ts";
import { kind, SYMBOL_FIELDS, type SymbolRow, symbolRow } from "./symbol-rows.ts";

type FileRow = [file: string, language: string, tokens: number];

export interface Outline extends List<SymbolRow> {
  /** For a file. */
  imports?: string[];
  /** For a file that has any: the decorators or annotations of the definition on each line. */
  decorators?: [line: number, text: string][];
  /** For a folder. */
  files?: Table<FileRow> & { total: number };
  /** Of the files shown, when any has one. */
  annotations?: Table<AnnotationRow>;
}

interface Request {
  relative_path?: string;
  revision?: string;
  kind?: DefinitionKind;
  limit?: number;
  cursor?: string;
}

export const outline = defineTool({
  name: "outline",
  toolset: "code",
  description: "A file's definitions with lines and signatures; or a map of a folder or project, main files first.",
  input: {
    project,
    relative_path: relativePath.optional().describe("File or folder"),
    revision,
    kind,
    limit: limit.optional(),
    cursor,
  },
  lean: { omits: ["kind"] },
  reference: `A list of \`file, line, end, kind, name, signature\`. For a file, the rows are all its definitions, nested ones too, and
\`imports\` has the modules it imports, and \`decorators\` any \`[line, text]\` of decorators and annotations. For a folder or the whole project, they are each file's main definitions (with \`kind\`, all
of that kind), most important file first, and \`files\` is \`{fields, rows, total}\` with the \`file, language, tokens\` of the files
on this page; with \`limit\`, the first page has every file of the folder there. When a file shown has an [annotation](notes.md),
\`annotations\` is \`{fields, rows}\` with its \`file, summary, keywords, stale\`. See [Symbols and the index](index.md).`,
  async run(call, args): Promise<Outline> {
    const { workspace, job } = call;
    const found = await workspace.registry.resolve(job, args.project);
    const { absolute, relative } = workspace.gate.admit(found, args.relative_path ?? ".");
    if (args.revision !== undefined && relative === "")
      throw new LensError(
        '`revision` needs a file as `relative_path`; `git` with `action: "api"` compares whole revisions.',
      );
    return args.revision === undefined && tryLstat(absolute)?.isDirectory()
      ? outlineFolder(call, found, relative, args)
      : outlineFile(call, found, args);
  },
  render(data, { limit }) {
    const { rows, imports = [], files } = data;
    if (files) return renderFolder(data, files, limit !== undefined).join("\n") || "No files.";
    const head = (data.annotations?.rows ?? []).map(annotationLine);
    if (imports.length > 0) head.push(`imports: ${imports.join(" ")}`);
    return [
      ...head,
      ...(rows.length > 0 ? renderFileOutline(rows, new Map(data.decorators)) : ["No definitions."]),
      ...renderRest(data),
    ].join("\n");
  },
});

async function outlineFile({ workspace, job }: Call, project: Project, args: Request): Promise<Outline> {
  const { gapIn, parseFile } = await import("../symbols/in-file.ts");
  const file = await parseFile(job, workspace, project, args.relative_path as string, args.revision);
  const gap = gapIn(file);
  if (gap) job.omit(gap);
  const { definitions = [], imports = [] } = file.content.facts ?? {};
  const rows = definitions
    .filter(({ kind }) => kind === (args.kind ?? kind))
    .map((definition) => symbolRow(file.path, definition));
  const sources = pageOf([...new Set(imports.map(({ source }) => source))], {
    cursor: undefined,
    boundTo: undefined,
    maxTokens: args.limit === undefined ? job.limits.reply_tokens / 8 : undefined,
  });
  if (sources.truncated) job.omit(`${sources.items.length} of ${sources.total} imports are shown; give limit for all.`);
  const annotations = await annotationsFor(job, workspace, project);
  const decorators = new Map(definitions.flatMap(({ line, decorators }) => (decorators ? [[line, decorators]] : [])));
  // Each row is charged a little for its indentation and for its share of the imports.
  const list = listOf(
    job,
    { fields: SYMBOL_FIELDS, rows },
    args,
    (row) =>
      `${row === rows[0] ? annotations.textOf(file.path) : ""}${row[4]} ${outlineLine(row)} ${decorators.get(row[1]) ?? ""}`,
  );
  const onPage = new Set(list.rows.map(([, line]) => line));
  const shown = [...decorators].filter(([line]) => onPage.has(line));
  return {
    ...list,
    imports: sources.items,
    decorators: shown.length > 0 ? shown : undefined,
    annotations: annotations.tableOf(args.cursor || args.revision ? [] : [file.path]),
  };
}

async function outlineFolder(
  { workspace, job }: Call,
  project: Project,
  folder: string,
  args: Request,
): Promise<Outline> {
  const [{ openIndex }, { mapFolder }] = await Promise.all([
    import("../index/open-index.ts"),
    import("../symbols/folder-map.ts"),
  ]);
  const mapped = await mapFolder(job, await openIndex(job, workspace, project), folder, args.kind);
  if (mapped.length === 0 && folder !== "") {
    job.omit(
      `Nothing in ${quoted(folder)} is indexed: it is empty, hidden or ignored. Its files can be outlined one by one.`,
    );
  }
  const files = args.kind ? mapped.filter(({ main }) => main.length > 0) : mapped;
  const fileRow = ({ path, language, tokens }: MappedFile): FileRow => [path, language, tokens];
  // What is paged is each file's symbols, or the file alone when it has none. Those files come last.
  const entries = files.flatMap((file, index): [file: number, symbol: SymbolRow | null, isFirst: boolean][] =>
    file.main.length > 0
      ? file.main.map((main, n) => [index, symbolRow(file.path, main), n === 0])
      : [[index, null, true]],
  );
  const annotations = await annotationsFor(job, workspace, project);
  const headingOf = (file: MappedFile): string => fileHeading(fileRow(file)) + annotations.textOf(file.path);
  const page = listOf(job, { fields: SYMBOL_FIELDS, rows: entries }, args, ([index, symbol, isFirst]) =>
    [isFirst ? headingOf(files[index] as MappedFile) : "", symbol ? mapEntry(symbol) : ""].join(""),
  );
  const onPage = [...new Set(page.rows.map(([index]) => files[index] as MappedFile))];
  reportSkipped(job, mapped);
  const listed = args.limit !== undefined && args.cursor === undefined ? files : onPage;
  return {
    ...page,
    rows: page.rows.flatMap(([, symbol]) => (symbol ? [symbol] : [])),
    total: files.reduce((sum, { main }) => sum + main.length, 0),
    files: { fields: ["file", "language", "tokens"], rows: listed.map(fileRow), total: files.length },
    annotations: annotations.tableOf(listed.map(({ path }) => path)),
  };
}

function reportSkipped(job: Job, files: MappedFile[]): void {
  const skipped = files.filter(({ skipped, language }) => skipped && language !== "text" && language !== "binary");
  const [first] = skipped;
  if (!first) return;
  job.omit(
    `${counted(skipped.length, "source file")} went unparsed, such as ${first.path} (${first.skipped}); see status.`,
  );
}

function fileHeading([file, language, tokens]: FileRow): string {
  return `${file} (${language}, ${tokens < 1000 ? tokens : `${Number((tokens / 1000).toPrecision(2))}k`})`;
}

function mapEntry([, line, , kind, name]: SymbolRow): string {
  return `${name}${kind === "function" || kind === "method" ? "()" : ""}:${line}`;
}

function renderFolder(data: Outline, files: NonNullable<Outline["files"]>, hasLimit: boolean): string[] {
  const symbols = Map.groupBy(data.rows, ([file]) => file);
  const notes = new Map(data.annotations?.rows.map((row) => [row[0], `\n  ${annotationLine(row)}`]));
  // With a limit, `files` may run on past this page.
  const runsOn = hasLimit && data.truncated && data.rows.length > 0;
  const lines = files.rows
    .filter(([file]) => !runsOn || symbols.has(file))
    .map(
      (row) => [fileHeading(row), ...(symbols.get(row[0]) ?? []).map(mapEntry)].join(" ") + (notes.get(row[0]) ?? ""),
    );
  if (lines.length === 0) return [];
  const rest = data.truncated
    ? [`[${lines.length} of ${files.total} files; more with cursor "${data.next_cursor}"]`]
    : [];
  return ["file (language, tokens) symbol:line", ...lines, ...rest];
}
