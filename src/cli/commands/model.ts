import { LensError } from "../../base/errors.ts";
import { counted, quoted } from "../../base/text.ts";
import { describeModel, embedProject, provenModel } from "../../retrieval/similarity/embed-ahead.ts";
import { Embedders } from "../../semantic/embedders.ts";
import { installModel, removeModel } from "../../semantic/install.ts";
import { DEFAULT_MODEL, installedModel } from "../../semantic/model-folder.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { actionNamed, type Command, EXIT, type Invocation, valuesOf } from "../command.ts";
import { projectArgument } from "../tool-command.ts";

/** An action returns its data for `--json`, and a line of text for people. */
type Action = (workspace: Workspace, invocation: Invocation) => Promise<[data: object, line: string]>;

const ACTIONS: Record<string, Action> = {
  async show(workspace) {
    if (!workspace.use(Embedders).isOn) {
      return [{ model: null }, `Semantic search is off. \`project-lens model install\` fetches ${DEFAULT_MODEL}.`];
    }
    const model = await asSentence(provenModel(workspace));
    return [
      { model: model.embedder.name, dimensions: model.dimensions, store: model.store.name },
      describeModel(model),
    ];
  },

  async install({ config }, { positionals: [, source = DEFAULT_MODEL], out }) {
    const onFile = (file: string): void => void (out.isTerminal && out.note(`taking ${file} from ${source}`));
    const hub = process.env.HF_ENDPOINT || undefined;
    const { name, dimensions } = await installModel({
      source,
      dataDir: config.dataDir,
      hub,
      token: process.env.HF_TOKEN?.trim(),
      onFile,
    });
    if (config.settings.embeddings) out.note(`"embeddings" in ${config.file} decides whether it is used`);
    return [{ installed: name, dimensions }, `Installed ${name}, ${dimensions} dimensions.`];
  },

  async remove({ config }) {
    const name = installedModel(config.dataDir) ?? null;
    removeModel(config.dataDir);
    return [{ removed: name }, name ? `Removed ${name}.` : "No model was installed."];
  },

  async embed(workspace, { flags, out }) {
    const job = workspace.newJob();
    const [project, group] = ["project", "group"].map((name) => valuesOf(flags, name).at(-1));
    const projects = await workspace.registry.select(job, { project: project && projectArgument(project), group });
    const model = await asSentence(provenModel(workspace));
    const total = { files: 0, embedded: 0 };
    for (const each of projects) {
      if (out.isTerminal) out.note(`embedding ${each.label}`);
      const { files, embedded, notes } = await asSentence(embedProject(workspace, model, each));
      for (const note of notes) out.note(note);
      total.files += files;
      total.embedded += embedded;
    }
    return [total, `Embedded ${counted(total.embedded, "file")}; ${total.files} now have vectors.`];
  },
};

/** Turns an embedder's error message, which is a clause, into a sentence. */
async function asSentence<Result>(work: Promise<Result>): Promise<Result> {
  try {
    return await work;
  } catch (error) {
    throw error instanceof LensError ? new LensError(`Semantic search is unavailable: ${error.message}.`) : error;
  }
}

export const command: Command = {
  args: {
    ACTION: {
      type: "positional",
      required: false,
      description: "show (the default); install; remove; or embed, to make the vectors ahead of the first query",
    },
    SOURCE: {
      type: "positional",
      required: false,
      description: `For install: a folder, or a name on Hugging Face. The default is ${DEFAULT_MODEL}`,
    },
    project: { type: "string", alias: "p", description: "For embed: only this project; . is the one you stand in" },
    group: { type: "string", alias: "g", description: "For embed: only this group" },
    json: { type: "boolean", description: "Print the data as JSON" },
  },
  examples: ["model install", "model install ./my-model", "model embed -p billing", "model remove"],
  async run(invocation) {
    const { flags, positionals, out, openWorkspace } = invocation;
    const [name = "show", source] = positionals;
    const action = actionNamed(name, ACTIONS);
    if (source !== undefined && name !== "install")
      throw new LensError(`Unexpected argument ${quoted(source)}: only install takes one.`);
    const [data, line] = await action(await openWorkspace(), invocation);
    if (flags.json) out.json(data);
    else out.line(line);
    return EXIT.found;
  },
};
