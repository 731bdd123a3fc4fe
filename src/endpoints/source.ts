import type { Job } from "../base/job.ts";
import { folderOf } from "../base/paths.ts";
import type { Modules } from "../graph/modules/modules.ts";
import { wordHashes } from "../index/words.ts";
import type { LanguageId } from "../languages/ids.ts";
import type { Platform } from "../languages/language.ts";
import { type Definition, isCallable } from "../languages/shared/facts.ts";
import { areAkin } from "../languages/shared/resolve/all.ts";
import { isCodeFile } from "../syntax/file-role.ts";
import { type Call, itemsOf, type Sketch, type Term } from "../syntax/sketch/form.ts";
import { isTemplate } from "../syntax/sketch/templates.ts";
import type { DeployedValues } from "./deployments.ts";
import type { Found } from "./site.ts";

export const nameOf = (term: Term | undefined): string | undefined =>
  term && typeof term === "object" && "name" in term ? term.name : undefined;
export const isFunction = (term: Term | undefined): boolean =>
  Boolean(term && typeof term === "object" && "functionAt" in term);
export const lastName = (term: Term | undefined): string => nameOf(term)?.split(".").at(-1) ?? "";

/** An argument by one of its labels, also inside an object of options; else by its position among the unlabelled. */
export function argument({ args }: Call, labels: RegExp | undefined, position = -1): Term | undefined {
  const labelled =
    labels &&
    [...args, ...args.flatMap(({ value }) => itemsOf(value))].find(({ label }) => label && labels.test(label));
  return (labelled || args.filter(({ label }) => !label)[position])?.value;
}

/** One project's sketches. Reading is synchronous: a file that is not loaded yet is `wanted` for another round. */
export class Sources {
  readonly loaded = new Map<string, Source | undefined>();
  readonly wanted = new Set<string>();
  /** What was worked out from the files of this round. */
  memo = new Map<unknown, { value: unknown; misses: number }>();
  /** Grows whenever an answer lacks a file that is not loaded yet. */
  misses = 0;
  /** How many terms were followed for the call that is being read. */
  steps = 0;

  constructor(
    readonly job: Job,
    readonly modules: Modules,
    readonly serviceOf: (path: string) => string,
    readonly deployed?: DeployedValues,
  ) {}

  at(paths: Iterable<string>): Source[] {
    return [...new Set(paths)].flatMap((path) => {
      if (!this.loaded.has(path)) {
        this.wanted.add(path);
        this.misses++;
      }
      return this.loaded.get(path) ?? [];
    });
  }

  get all(): Source[] {
    return [...this.loaded.values()].filter((source) => source !== undefined);
  }

  /** The config and deployment files. */
  get settings(): Source[] {
    return this.once("settings", () =>
      this.all.filter(({ language, path }) => language === "text" && !isTemplate(path)),
    );
  }

  mentioning(word: string): Source[] {
    return this.once(`word ${word}`, () => {
      const files = this.modules.index.filesMentioning(word);
      return this.at(files.map(({ path }) => path).filter((path) => isCodeFile(path) || isTemplate(path)));
    });
  }

  once<Value>(key: unknown, make: () => Value): Value {
    const before = this.misses;
    const { value, misses } = this.memo.getOrInsertComputed(key, () => ({
      value: make(),
      misses: Math.sign(this.misses - before),
    }));
    this.misses += misses;
    return value as Value;
  }

  /** The calls of a name, in every file that has the word. */
  callsOf(name: string): [Source, Call][] {
    return this.once(`calls ${name}`, () =>
      this.mentioning(name).flatMap((source) =>
        source.calls.filter((call) => call.name === name).map((call): [Source, Call] => [source, call]),
      ),
    );
  }
}

export class Source {
  readonly definitions: Definition[];
  readonly language: string;
  /** Without the heads of declarations, which look like calls. */
  readonly calls: Call[];
  readonly bindings: Map<string, Sketch["bindings"]>;
  private readonly functions = new Map<string, Found["symbol"]>();

  constructor(
    readonly project: Sources,
    readonly path: string,
    readonly sketch: Sketch,
  ) {
    const { index } = project.modules;
    this.definitions = index.factsOf(path)?.definitions ?? [];
    this.language = index.fileAt(path)?.language ?? "text";
    const heads = new Set(this.definitions.map(({ line, shortName }) => `${line} ${shortName}`));
    this.calls = sketch.calls.filter(
      ({ line, name, isAnnotation }) => isAnnotation || !heads.delete(`${line} ${name}`),
    );
    this.bindings = Map.groupBy(sketch.bindings, ({ name }) => name);
  }

  get isGenerated(): boolean {
    return (
      this.project.modules.index.fileAt(this.path)?.isGenerated === true ||
      /[._](?:gen|generated|pb|g)\.\w+$|(?:^|\/)generated\//.test(this.path)
    );
  }

  mentions(...words: string[]): boolean {
    const content = this.project.modules.index.contentOf(this.path);
    return words.some((word) => content?.mayMention(wordHashes(word)));
  }

  callIn(term: Term | undefined): Call | undefined {
    return term && typeof term === "object" && "call" in term ? this.sketch.calls[term.call] : undefined;
  }

  /** The calls that come before this one in its chain, the nearest first. */
  chainOf(call: Call): Call[] {
    const chain: Call[] = [];
    for (let link = this.callIn(call.receiver); link; link = this.callIn(link.receiver)) chain.push(link);
    return chain;
  }

  /** The calls that follow it in its chain. */
  after(call: Call): Call[] {
    const next = this.project.once(
      this,
      () => new Map(this.sketch.calls.map((each) => [this.callIn(each.receiver), each])),
    );
    const chain: Call[] = [];
    for (let link = next.get(call); link; link = next.get(link)) chain.push(link);
    return chain;
  }

  /** All the names that its receiver is written with, and those of what the first of them was given. */
  receiverText(call: Call): string {
    const chain = this.chainOf(call);
    const root = (chain.at(-1) ?? call).receiver;
    const made = this.callIn(this.bindings.get(lastName(root))?.[0]?.value);
    return [nameOf(root), ...chain.map(({ name }) => name), made?.name, nameOf(made?.receiver)]
      .filter(Boolean)
      .join(" ");
  }

  functionAround(line: number): Definition | undefined {
    return this.definitions.findLast((found) => isCallable(found) && found.line <= line && line <= found.end);
  }

  /** The definition that an annotation stands before. */
  annotated({ line }: Call): Definition | undefined {
    return this.definitions.find((found) => found.line >= line);
  }

  annotationsOf(definition: Definition | undefined): Call[] {
    const all = this.project.once(this.calls, () =>
      Map.groupBy(
        this.calls.filter(({ isAnnotation }) => isAnnotation),
        (call) => this.annotated(call),
      ),
    );
    return (definition && all.get(definition)) ?? [];
  }

  /** The file that a local name is imported from, and what it is called there. */
  imported(dotted: string): { path: string; name?: string } | undefined {
    const [first = "", member] = dotted.split(".");
    const required = this.callIn(this.bindings.get(first)?.[0]?.value);
    const [, source = required?.name === "require" ? required.args[0]?.value : undefined, name] =
      this.sketch.imports.find(([local]) => local === first) ?? [];
    if (typeof source !== "string") return undefined;
    const find = (module: string): string | undefined =>
      this.project.modules
        .resolve(this.path, module)
        .find(({ project }) => project.path === this.project.modules.project.path)?.path;
    const inner = this.language === "python" ? find(`${source}${source.endsWith(".") ? "" : "."}${name}`) : undefined;
    const path = member && inner ? inner : find(source);
    return path === undefined ? undefined : { path, name: member ?? name };
  }

  /** The project's definitions that code in this language could name. */
  definitionsNamed(name: string): NonNullable<Found["symbol"]>[] {
    const { index } = this.project.modules;
    // A page's scripts are in a file of no language.
    const isAkin = (path: string): boolean =>
      this.language === "text" || areAkin(this.language, index.fileAt(path)?.language);
    return index.definitionsNamed(name).filter(({ path }) => isAkin(path));
  }

  /** The function that a name most likely means here. */
  functionNamed(dotted: string): Found["symbol"] {
    return this.functions.getOrInsertComputed(dotted, () => this.findFunction(dotted));
  }

  private findFunction(dotted: string): Found["symbol"] {
    const [name = "", holder = ""] = dotted.split(".").reverse();
    const all = this.project.modules.index
      .definitionsNamed(name)
      .filter(({ definition }) => definition.kind !== "heading" && definition.kind !== "field");
    const path = this.imported(dotted)?.path;
    const liesIn = (holders: string[]) => (found: (typeof all)[number]) => {
      const words = `${found.path}/${found.definition.name}`.toLowerCase().split(/[/.]/);
      return holders.length > 0 && holders.every((word) => words.includes(word.toLowerCase()));
    };
    const fits = [
      all.filter((found) => found.definition.name === `${holder}.${name}` && (path ?? found.path) === found.path),
      all.filter((found) => found.path === path),
      all.filter(liesIn(dotted.split(".").slice(0, -1))),
      all.filter(liesIn(holder ? [holder] : [])),
      all.filter((found) => found.path === this.path),
      all.filter((found) => folderOf(found.path) === folderOf(this.path)),
      all,
    ].find((some) => some.length > 0);
    return fits && new Set(fits.map((found) => found.path)).size === 1 ? fits[0] : undefined;
  }

  calleeOf({ receiver, name }: Call): Found["symbol"] {
    return this.functionNamed([nameOf(receiver), name].filter(Boolean).join("."));
  }

  /** A handler may be wrapped, as in `logged(show)`, or be made by a function, as in `users.Show()`. */
  private handlerIn(term: Term | undefined): Found["symbol"] {
    const [name, call] = [typeof term === "string" ? term : nameOf(term), this.callIn(term)];
    if (!call) return name ? this.functionNamed(name) : undefined;
    if (call.args.some(({ value }) => isFunction(value))) return undefined;
    const inner = call.args.filter(({ value }) => typeof value !== "string").map(({ value }) => this.handlerIn(value));
    const bound = call.name === "bind" ? this.handlerIn(call.receiver) : undefined;
    return [bound, ...inner, this.calleeOf(call)].find((found) => isCallable(found?.definition));
  }

  /** A site at a call. A handler is named by `handler`, or is what the call annotates. */
  site(call: Call, found: Pick<Found, "kind" | "role" | "name" | "via" | "hasOpenBase">, handler?: Term): Found {
    const definition = call.isAnnotation ? this.annotated(call) : this.functionAround(call.line);
    const symbol = this.handlerIn(handler) ?? (definition && { path: this.path, definition });
    const isClient = found.role === "client";
    return {
      ...found,
      path: this.path,
      line: isClient ? call.start : call.line,
      end: isClient || call.isAnnotation ? call.end : call.line,
      symbol,
    };
  }
}

/** Finds sites among a file's calls. */
export interface Framework {
  /** By default, all that have code. */
  languages?: (LanguageId | Platform)[];
  /** A file that has none of these words is not read for it. */
  words: string[];
  read(call: Call, source: Source): Found[];
  /** For sites that are no calls. */
  readFile?(source: Source): Found[];
  /** Files that are read whatever words they have. */
  paths?: RegExp;
  /** Pages and templates that have one of the words are read too. */
  readsTemplates?: boolean;
}
