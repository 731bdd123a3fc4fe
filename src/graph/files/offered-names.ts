import { type Definition, type FileFacts, isType } from "../../languages/shared/facts.ts";

/** A way in which another file could mean a definition. */
export interface Offer {
  /** `Name`, or `.name` after something else. */
  mention: string;
  /** For a method that any library might have too, its type: a file that never names the type likely means another. */
  owner?: string;
}

function offersOf(language: string, definition: Definition): Offer[] {
  const { name, shortName, kind, signature, exported } = definition;
  if (kind === "module") return [];
  if (name !== shortName) {
    // These may be declared apart from their type, so naming the type does not lead to their file.
    if (language === "go" && signature.startsWith("func")) {
      return [{ mention: `.${shortName}`, owner: exported ? name.slice(0, name.indexOf(".")) : undefined }];
    }
    return language === "csharp" && /\(\s*this\s/.test(signature) ? [{ mention: `.${shortName}` }] : [];
  }
  if (language === "go") return /^(?:init|main|_)$/.test(name) ? [] : [{ mention: name }];
  if (language === "csharp") return [{ mention: name }, { mention: name.replace(/(?<=.)Attribute$/, "") }];
  const mayBeExtension = (language === "kotlin" || language === "scala") && !isType(definition);
  const mention = name.replace(/^`?-|`/g, "");
  return mayBeExtension ? [{ mention }, { mention: `.${mention}` }] : [{ mention }];
}

/** What a file offers to the files that see it without naming it. */
export function offeredNames({ language, definitions }: FileFacts): Offer[] {
  const isOffered = ({ signature }: Definition): boolean =>
    language === "go" || !/^[^(=]*\bprivate\b(?! constructor)/.test(signature);
  return definitions.filter(isOffered).flatMap((definition) => offersOf(language, definition));
}

/** The names that, in this file, mean something of its own or something that it imports by name. */
export function ownNames({ language, definitions, imports }: FileFacts): Set<string> {
  const defined = definitions
    .filter(({ signature }) => !/\bpartial\b/.test(signature))
    .flatMap((definition) =>
      isType(definition) ? [definition.shortName] : offersOf(language, definition).map(({ mention }) => mention),
    );
  const imported = language === "csharp" ? [] : imports.map(({ source }) => source.split(/[./\\]/).at(-1) ?? "");
  return new Set([...defined, ...imported]);
}
