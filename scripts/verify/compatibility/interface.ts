// Compares what the builds declare: tool schemas, commands, flags and limits.
import { compareSchemas, type Schema } from "./compare.ts";
import { both, type Comparison, type Pair } from "./comparison.ts";
import { dataOf, type Lens } from "./lens.ts";

type Schemas = Record<string, Schema>;

async function toolsOf(lens: Lens): Promise<Schemas> {
  const { tools } = await (await lens.startMcp()).client.listTools();
  return Object.fromEntries(
    tools.map(({ name, inputSchema, annotations }) => [
      name,
      { ...(inputSchema as Schema), readOnlyHint: annotations?.readOnlyHint },
    ]),
  );
}

/** The lines of a help page under a heading such as OPTIONS. */
function linesUnder(heading: string, help: string): string[] {
  return new RegExp(`^${heading}\n\n(.*?)\n\n`, "ms").exec(help)?.[1]?.split("\n") ?? [];
}

/** A command's help as a schema, whose properties are its positionals, its flags and their short forms. */
function commandSchema(help: string): Schema {
  const properties: Schemas = {};
  const required: string[] = [];
  const add = (name: string, line: string, schema: Schema): void => {
    properties[name] = { ...schema, default: /\(Default: (.*)\)/.exec(line)?.[1] };
    if (line.includes("(Required)")) required.push(name);
  };
  for (const [at, line] of linesUnder("ARGUMENTS", help).entries()) add(`argument ${at + 1}`, line, {});
  for (const line of linesUnder("OPTIONS", help)) {
    const [, short, long, hint] = /^\s*(?:(-\w), )?(--[\w-]+)(?:=<(.*?)>)?/.exec(line) ?? [];
    if (!long) throw new Error(`This line of the help names no flag: ${line}`);
    add(long, line, { type: hint ? "string" : "boolean", enum: hint?.includes("|") ? hint.split("|") : undefined });
    if (short) properties[`${short} for ${long}`] = {};
  }
  return { properties, required };
}

async function commandsOf(lens: Lens): Promise<Schemas> {
  const commands: Schemas = {};
  for (const line of linesUnder("COMMANDS", await lens.output(["--help"]))) {
    const name = line.trim().split(" ")[0] as string;
    commands[name] = commandSchema(await lens.output([name, "--help"]));
  }
  return commands;
}

/** Every limit's name and value, as `status` lists them. */
export async function limitsOf(lens: Lens): Promise<Record<string, number>> {
  type Report = { stdout: { sections: { name: string; rows: [string, number][] }[] } };
  const { sections } = dataOf<Report>(await lens.cold(["status", {}])).stdout;
  return Object.fromEntries(sections.find(({ name }) => name === "limits")?.rows ?? []);
}

/** Returns the names of the earlier build's tools. */
export async function compareInterfaces(comparison: Comparison, root: string): Promise<string[]> {
  const compare = (part: string, [before, after]: Pair<Schemas>): void => {
    if (Object.keys(before).length === 0) throw new Error(`The earlier build lists no ${part}.`);
    for (const name of Object.keys({ ...before, ...after }))
      comparison.record(part, name, compareSchemas(before[name], after[name], name));
  };
  const builds = comparison.newBuilds();
  compare("commands", await both(builds, commandsOf));

  const tools = await both(builds, async (lens) => {
    lens.configure({ roots: [root], allow_writes: true, access: "select", aliases: { only: root } });
    const locked = await toolsOf(lens);
    lens.configure({ roots: [root], allow_writes: true, limits: {} });
    return { ...locked, ...(await toolsOf(lens)) };
  });
  compare("tool schemas", tools);

  const [before, after] = await both(builds, limitsOf);
  for (const name of Object.keys({ ...before, ...after })) {
    const [was, is] = [before[name], after[name]];
    if (was === undefined || is === undefined || was === is)
      comparison.record("limits", name, compareSchemas(was === undefined ? was : {}, is === undefined ? is : {}, name));
    else comparison.replies("limits", name, [{ data: was }, { data: is }]);
  }
  return Object.keys(tools[0]);
}
