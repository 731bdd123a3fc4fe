import { isatty } from "node:tty";
import { structuredPatch } from "diff";
import { LensError, reasonOf } from "../../base/errors.ts";
import { tryStat } from "../../base/files.ts";
import { didYouMean } from "../../base/similarity.ts";
import { quoted } from "../../base/text.ts";
import { type Client, knownClients, type Launch } from "../../setup/clients.ts";
import { applyChange, type Change, type Edit, planChange } from "../../setup/edits.ts";
import { instructionsEdit, withInstructions } from "../../setup/instructions.ts";
import { entryEdit, entryIn, fileInUse, keysMissingFrom, launchFor } from "../../setup/registration.ts";
import { explicitRoots } from "../../workspace/config.ts";
import { configFilePath } from "../../workspace/locations.ts";
import { maskTokens } from "../../workspace/masking.ts";
import { type Command, EXIT, type Flags, valuesOf } from "../command.ts";
import type { Output } from "../output.ts";

export const command: Command = {
  args: {
    CLIENTS: {
      type: "positional",
      required: false,
      description: "claude-code, claude-desktop, cursor, codex, gemini, vscode, opencode; default, those installed",
    },
    "dry-run": { type: "boolean", description: "Show the changes and make none" },
    print: { type: "boolean", description: "Print the entry, to add by hand" },
    instructions: { type: "boolean", description: "Also add four lines to the client's own instructions file" },
    remove: { type: "boolean", description: "Take our entry and those lines out; with --instructions, only the lines" },
    yes: { type: "boolean", alias: "y", description: "Do not ask" },
  },
  variadic: true,
  examples: [
    "setup",
    "setup codex cursor --root ~/code --yes",
    "setup --instructions",
    "setup vscode --print",
    "setup --remove --dry-run",
  ],
  async run({ flags, positionals, out }) {
    const launch = launchFor(valuesOf(flags, "root"), process.env);
    const known = knownClients(process.env);
    const named = positionals.map((id) => clientNamed(id, known));
    if (flags.print && flags.instructions) {
      out.text(withInstructions(""));
      return EXIT.found;
    }
    if (flags.print)
      return printEntries(out, named.length > 0 ? named : known.filter(({ id }) => id === "claude-desktop"), launch);
    const clients = named.length > 0 ? named : known.filter(({ isInstalled }) => isInstalled);
    if (clients.length === 0) {
      out.note("no MCP client was found; name one, as in setup cursor, or use setup --print for another");
      return EXIT.nothingFound;
    }
    let failed = false;
    for (const client of clients) {
      try {
        for (const edit of editsFor(client, flags, launch)) offer(out, flags, client, edit);
        if (!flags.remove) noteMissingKeys(out, client);
      } catch (error) {
        out.note(`${client.name}: ${reasonOf(error)}`);
        failed = true;
      }
    }
    if (
      !flags.remove &&
      explicitRoots(valuesOf(flags, "root"), process.env).length === 0 &&
      !tryStat(configFilePath(process.env))
    ) {
      out.note("the server has no roots yet; run project-lens init");
    }
    return failed ? EXIT.error : EXIT.found;
  },
};

function clientNamed(id: string, known: Client[]): Client {
  const squashed = (text: string): string => text.toLowerCase().replace(/[-_ ]/g, "");
  const client = known.find((client) => [client.id, client.name].map(squashed).includes(squashed(id)));
  if (client) return client;
  const ids = known.map((client) => client.id);
  throw new LensError(`Unknown client ${quoted(id)}.${didYouMean(id, ids)} There are: ${ids.join(", ")}.`);
}

function printEntries(out: Output, clients: Client[], launch: Launch): number {
  for (const client of clients) out.text(client.format.write("", client.fieldsFor(launch)));
  return EXIT.found;
}

function editsFor(client: Client, flags: Flags, launch: Launch): Edit[] {
  const lines = client.instructionsFile ? [instructionsEdit(client.instructionsFile, !flags.remove)] : [];
  if (!flags.remove) return [entryEdit(client, fileInUse(client), launch), ...(flags.instructions ? lines : [])];
  if (flags.instructions) return lines;
  const others = client.otherFiles.map((other) => entryEdit(client, other, undefined));
  return [entryEdit(client, client, undefined), ...[...others, ...lines].filter(planChange)];
}

function noteMissingKeys(out: Output, client: Client): void {
  const used = fileInUse(client);
  for (const key of keysMissingFrom(client.launchOf(entryIn(used) ?? {}).env, process.env))
    out.note(`${key} is a secret, so it is not copied; add it to the entry's environment in ${used.file}`);
}

function offer(out: Output, flags: Flags, client: Client, edit: Edit): void {
  const change = planChange(edit);
  out.line(
    [client.name, "bold"],
    `  ${edit.file}${change ? "" : flags.remove ? "  has no entry" : "  already set up"}`,
  );
  if (!change) return;
  printChange(out, change);
  if (flags["dry-run"]) return;
  if (!flags.yes && !isatty(0)) throw new LensError("there is no terminal to ask on; pass --yes to make this change.");
  out.flush();
  if (!flags.yes && !confirm("Make this change?")) return;
  const backup = applyChange(edit);
  out.line(`Done${backup ? `; the old file is ${backup}` : ""}. Restart ${client.name} to see it.`);
}

/** Prints a config change without context lines, because they may hold other servers' API keys. */
function printChange(out: Output, { before, after }: Change): void {
  const lines = structuredPatch("", "", before, after, "", "", { context: 0 }).hunks.flatMap((hunk) => hunk.lines);
  for (const line of lines.filter((line) => /^[-+]/.test(line))) {
    out.line([maskTokens(line.trimEnd()), line.startsWith("+") ? "green" : "red"]);
  }
}
