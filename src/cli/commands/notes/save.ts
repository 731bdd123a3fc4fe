import { isatty } from "node:tty";
import { decodeText } from "../../../base/text.ts";
import { NOTE_KINDS } from "../../../notes/note.ts";
import { saveNote } from "../../../tools/save-note.ts";
import { type Command, type Invocation, valuesOf } from "../../command.ts";
import { toolCommand } from "../../tool-command.ts";

const POSITIONALS = ["project", "kind", "name", "content"] as const;

const save = toolCommand({
  tool: saveNote,
  positionals: POSITIONALS,
  examples: [
    "notes save billing memory Build 'Run make proto first.'",
    "notes save annotation src/tax.go 'Rounds VAT per line' --keywords vat,rounding",
    "notes save handoff refunds --mode create < plan.md",
    "notes save memory Build --mode restore --version 3",
  ],
  present({ saved }, { out }) {
    if (!saved) out.note("nothing changed: the note already has this content");
  },
});

const isKind = (word: string | undefined): boolean => NOTE_KINDS.some((kind) => kind === word);

/** Fills in the project when the first word is a note kind. Counting words would not do: `content` is optional too. */
function withProject(invocation: Invocation): Invocation {
  const { flags, positionals } = invocation;
  const isImplied =
    !flags.project && !flags.kind && isKind(positionals[0]) && !(isKind(positionals[1]) && positionals.length > 3);
  return isImplied ? { ...invocation, flags: { ...flags, project: ["."] } } : invocation;
}

/** Content that is `-`, or that is needed and not given, comes from stdin. */
async function withContent(invocation: Invocation): Promise<Invocation> {
  const { flags, positionals } = invocation;
  const place = POSITIONALS.filter((name) => name === "content" || !flags[name]).length - 1;
  const given = valuesOf(flags, "content").at(-1) ?? positionals[place];
  const isNeeded = !flags.keywords && !["delete", "restore"].includes(valuesOf(flags, "mode").at(-1) ?? "");
  if (given !== "-" && (given !== undefined || !isNeeded || isatty(0))) return invocation;
  const content = [decodeText(await Bun.stdin.bytes())];
  return { ...invocation, flags: { ...flags, content }, positionals: positionals.slice(0, place) };
}

/** The `save` action. It works even when `save_note` is not registered, because a shell user needs no opt-in. */
export const saveAction: Command = {
  ...save,
  run: async (invocation) => save.run(await withContent(withProject(invocation))),
};
