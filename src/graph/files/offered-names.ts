import type { Definition, FileFacts } from "../../syntax/facts.ts";

const TYPE_KINDS = new Set(["class", "interface", "enum", "type"]);

/** The mentions by which another file could mean this definition: `Name`, or `.name` after something else. */
function mentionsOf(language: string, { name, shortName, kind, signature }: Definition): string[] {
  if (kind === "module") return [];
  if (name !== shortName) {
    // These may be declared apart from their type, so naming the type does not lead to their file.
    const isDetached = language === "go" ? kind === "method" : language === "csharp" && /\(\s*this\s/.test(signature);
    return isDetached ? [`.${shortName}`] : [];
  }
  if (language === "go") return /^(?:init|main|_)$/.test(name) ? [] : [name];
  if (language === "csharp") return [...new Set([name, name.replace(/(?<=.)Attribute$/, "")])];
  const mayBeExtension = (language === "kotlin" || language === "scala") && !TYPE_KINDS.has(kind);
  return mayBeExtension ? [name, `.${name}`] : [name];
}

/** What a file offers to the files that see it without naming it. */
export function offeredNames({ language, definitions }: FileFacts): Set<string> {
  const isOffered = (definition: Definition): boolean => language === "go" || !/\bprivate\b/.test(definition.signature);
  return new Set(definitions.filter(isOffered).flatMap((definition) => mentionsOf(language, definition)));
}

/** The names that, in this file, mean something of its own or something that it imports by name. */
export function ownNames({ language, definitions, imports }: FileFacts): Set<string> {
  const defined = definitions
    .filter(({ signature }) => !/\bpartial\b/.test(signature))
    .flatMap((definition) =>
      TYPE_KINDS.has(definition.kind) ? [definition.shortName] : mentionsOf(language, definition),
    );
  const imported = language === "csharp" ? [] : imports.map(({ source }) => source.split(/[./\\]/).at(-1) ?? "");
  return new Set([...defined, ...imported]);
}
