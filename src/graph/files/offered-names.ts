import { type Definition, type FileFacts, isType } from "../../languages/shared/facts.ts";
import { rulesOf } from "../../languages/shared/resolve/all.ts";
import type { ModuleFile } from "../modules/layout.ts";

/** A way in which another file could mean a definition. */
export interface Offer {
  /** `Name`, or `.name` after something else. */
  mention: string;
  /** For a method that any library might have too, its type: a file that never names the type likely means another. */
  owner?: string;
  /** Its signature, whose names are types that a user of it can hold values of without naming them. */
  leadsTo?: string;
}

function offersOf(language: string, definition: Definition): Offer[] {
  const { name, shortName, kind } = definition;
  if (kind === "module") return [];
  const own = rulesOf(language).offers?.(definition);
  return own ?? (name === shortName ? [{ mention: name.replace(/^`?-|`/g, "") }] : []);
}

/** What a file offers to the files that see it without naming it. */
export function offeredNames({ language, definitions }: FileFacts): Offer[] {
  const { compilesPackagesWhole } = rulesOf(language);
  const isOffered = ({ signature }: Definition): boolean =>
    compilesPackagesWhole || !/^[^(=]*\bprivate\b(?! constructor)/.test(signature);
  return definitions.filter(isOffered).flatMap((definition) => offersOf(language, definition));
}

/** The names that, in this file, mean something of its own or something that it imports by name. */
export function ownNames({ language, definitions, imports }: FileFacts): Set<string> {
  const defined = definitions
    .filter(({ signature }) => !/\bpartial\b/.test(signature))
    .flatMap((definition) =>
      isType(definition) ? [definition.shortName] : offersOf(language, definition).map(({ mention }) => mention),
    );
  const imported = rulesOf(language).importsOpenNamespaces
    ? []
    : imports.map(({ source }) => source.split(/[./\\]/).at(-1) ?? "");
  return new Set([...defined, ...imported]);
}

/**
 * Of a package's offers that an importer mentions, those that it can mean. A method needs a value of its type, which the
 * importer names or gets from something else that it uses.
 */
export function withinReach(mentioned: readonly PlacedOffer[]): Set<PlacedOffer> {
  const reached = new Set(mentioned.filter(({ mention }) => !mention.startsWith(".")));
  const named = new Set([...reached].map(({ mention }) => mention));
  const methods = Map.groupBy(mentioned, ({ owner }) => owner);
  for (const { mention, leadsTo } of reached) {
    for (const method of methods.get(mention) ?? []) reached.add(method);
    // Where the package has a function of the method's name, that explains the mention.
    for (const method of (leadsTo?.match(/[\p{L}_][\p{L}\d_]*/gu) ?? []).flatMap((type) => methods.get(type) ?? []))
      if (!named.has(method.mention.slice(1))) reached.add(method);
  }
  return reached;
}

export interface PlacedOffer extends Offer {
  file: ModuleFile;
  position: number;
}

/** What the files of one package offer, by name. A project has hundreds of thousands of offers, so they lie in columns. */
export class Offers {
  /** The files whose names are not at hand. An importer is taken to use them all. */
  readonly unknown: ModuleFile[] = [];
  /** The position of each mention's last offer. */
  private readonly last = new Map<string, number>();
  /** By position: the mention's offer before this one, or -1. */
  private readonly previous: number[] = [];
  private readonly files: ModuleFile[] = [];
  private readonly owners: (string | undefined)[] = [];
  private readonly signatures: (string | undefined)[] = [];

  constructor(files: readonly ModuleFile[], factsOf: (file: ModuleFile) => FileFacts | undefined) {
    for (const file of files) {
      const facts = factsOf(file);
      if (!facts) this.unknown.push(file);
      for (const { mention, owner, leadsTo } of facts ? offeredNames(facts) : []) {
        this.previous.push(this.last.get(mention) ?? -1);
        this.last.set(mention, this.files.push(file) - 1);
        this.owners.push(owner);
        this.signatures.push(leadsTo);
      }
    }
  }

  get count(): number {
    return this.files.length;
  }

  matching(mentions: readonly string[]): PlacedOffer[] {
    const { last, previous, files, owners, signatures } = this;
    const found: PlacedOffer[] = [];
    for (const mention of mentions) {
      for (let at = last.get(mention) ?? -1; at >= 0; at = previous[at] as number)
        found.push({
          mention,
          owner: owners[at],
          leadsTo: signatures[at],
          file: files[at] as ModuleFile,
          position: at,
        });
    }
    return found;
  }
}

/** The offer that best shows the use of each file: its first, but a method only for want of any other. */
export function firstInEachFile(offers: readonly PlacedOffer[]): PlacedOffer[] {
  const first = new Map<ModuleFile, PlacedOffer>();
  const isMethod = ({ mention }: PlacedOffer): boolean => mention.startsWith(".");
  for (const offer of offers.toSorted((a, b) => a.position - b.position))
    if (isMethod(first.getOrInsert(offer.file, offer)) && !isMethod(offer)) first.set(offer.file, offer);
  return [...first.values()];
}
