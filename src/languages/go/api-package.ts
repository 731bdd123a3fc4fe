// What the declarations of a package mean together: aliases, embedded types, `iota`, and unexported types that it hands out.
import type { Declaration } from "../language.ts";
import { isType } from "../shared/facts.ts";

const NAME = String.raw`[\p{L}_][\p{L}\d_]*`;
/** A name of this package, or a string, which holds none. */
const WORD = new RegExp(String.raw`"(?:\\.|[^"\\])*"|(?<![\p{L}\d_]|(?<!\.)\.)${NAME}`, "gu");
const NAMES = new RegExp(`^(?:(?:var|const|type) )?${NAME}(?:, ?${NAME})*`, "u");
const RECEIVER = new RegExp(String.raw`^func (?:\([^)*]*(\*)?[^)]*\) ?)?${NAME}`, "u");
const EMBEDDED = new RegExp(String.raw`^\*?(?:${NAME}\.)?(${NAME})(?:\[.*\])?$`, "u");
const BUILT_IN_ALIASES: [string, string][] = [
  ["byte", "uint8"],
  ["rune", "int32"],
];
const MAX_ALIAS_DEPTH = 4;

const isExported = (name: string): boolean => /^\p{Lu}/u.test(name);
const ownerOf = ({ definition }: Declaration): string => definition.name.split(".").slice(0, -1).join(".");
const codeOf = (line = ""): string => line.replace(/`.*|\/\/.*/, "").trim();

/** The type and value of a constant, which one in a group may take from the lines above it. */
function constantOf({ definition, lines, head }: Declaration): string {
  let value = head.replace(NAMES, "");
  if (head.startsWith("const ") || (value !== "" && !/\biota\b/.test(value))) return value;
  let place = 0;
  for (let at = definition.line - 2; at >= 0 && !/^const\b/.test(codeOf(lines[at])); at--) {
    const code = codeOf(lines[at]);
    if (!NAMES.test(code)) continue;
    value ||= code.replace(NAMES, "");
    place++;
  }
  return value.replace(/\biota\b/g, String(place));
}

/** A declaration without its own name, which leaves only what it says of types and values. */
function typeOf(declaration: Declaration): string {
  const { head, signature, definition } = declaration;
  if (definition.kind === "constant") return constantOf(declaration);
  if (head.startsWith("func ")) return head.replace(RECEIVER, "$1func");
  const written = head.replace(NAMES, "");
  if (definition.kind === "function") return written.replace(/^ = /, "");
  if (written !== "" || definition.kind !== "variable") return written;
  const [, pointer, literal, made] = /= (?:(&)?([\w.[\]]+)(?:\{|$)|new\(([\w.]+)\))/.exec(signature) ?? [];
  const isLiteral = literal && declaration.lines[definition.line - 1]?.includes(`${literal}{`);
  return made ? `*${made}` : isLiteral ? `${pointer ? "*" : ""}${literal}` : "";
}

/** The lines of a struct or an interface that name only a type. */
function embeddedIn({ definition: { kind, line, end }, lines }: Declaration): { type: string; name: string }[] {
  if (kind !== "class" && kind !== "interface") return [];
  const body = lines
    .slice(line - 1, end)
    .map(codeOf)
    .join(";")
    .replace(/^[^{]*\{|\}$/g, "");
  return body
    .replace(/\{[^{}]*\}|\([^()]*\)/g, "{}")
    .split(";")
    .map((type) => ({ type: type.trim(), name: EMBEDDED.exec(type.trim())?.[1] ?? "" }))
    .filter(({ name }) => name !== "");
}

/** Gives a type its bases. What a struct embeds is also a field of it, and what an interface embeds is part of its head. */
function withEmbedded(declaration: Declaration): Declaration[] {
  const { definition, head, signature } = declaration;
  const embedded = embeddedIn(declaration);
  const bases = head.startsWith(" = ") ? [head.slice(" = ".length)] : embedded.map(({ name }) => name);
  if (definition.kind === "interface") {
    const foreign = embedded.map(({ type }) => type).filter((type) => type.includes("."));
    const list = foreign.length > 0 ? ` { ${foreign.sort().join("; ")} }` : "";
    return [{ ...declaration, bases, head: head + list, signature: signature + list }];
  }
  const fields = embedded.map(({ type, name }) => ({
    ...declaration,
    definition: { ...definition, kind: "field" as const, name: `${definition.name}.${name}`, shortName: name },
    signature: type,
    head: ` ${type}`,
    bases: [],
    isPublic: declaration.isPublic && isExported(name),
  }));
  return [{ ...declaration, bases }, ...fields];
}

function read(declarations: Declaration[]): Declaration[] {
  return declarations.flatMap((each) => withEmbedded({ ...each, head: typeOf(each) }));
}

function aliasesIn(declarations: Declaration[]): [name: string, target: string][] {
  return declarations
    .filter(({ definition, head }) => definition.kind === "type" && head.startsWith(" = "))
    .map(({ definition, head }) => [definition.name, head.slice(" = ".length)]);
}

function expanded(text: string, aliases: Map<string, string>, depth = 0): string {
  return text.replace(WORD, (word) => {
    const target = depth < MAX_ALIAS_DEPTH ? aliases.get(word) : undefined;
    return target === undefined ? word : expanded(target, aliases, depth + 1);
  });
}

/** The unexported types whose values reach other packages, with their exported members. */
function exposedIn(declarations: Declaration[]): Set<string> {
  const members = Map.groupBy(declarations, ownerOf);
  const hidden = new Map(
    members
      .get("")
      ?.flatMap((each) => (isType(each.definition) && !each.isPublic ? [[each.definition.name, each]] : [])),
  );
  const exposed = new Set<string>();
  const offered = new Set(declarations.filter(({ isPublic }) => isPublic));
  for (const { head, bases } of offered) {
    for (const name of [...(head.match(WORD) ?? []), ...bases]) {
      const type = hidden.get(name);
      if (!type || exposed.has(name)) continue;
      exposed.add(name);
      offered.add(type);
      for (const member of members.get(name) ?? []) if (isExported(member.definition.shortName)) offered.add(member);
    }
  }
  return exposed;
}

/** The fields that a struct has from an unexported one are its own. */
function promotedIn(declarations: Declaration[]): Declaration[] {
  const members = Map.groupBy(declarations, ownerOf);
  const types = new Map(members.get("")?.map((each) => [each.definition.name, each]));
  return [...types.values()].flatMap(({ definition: outer, bases, isPublic, file }) => {
    if (!isPublic || outer.kind !== "class") return [];
    const names = new Set(members.get(outer.name)?.map(({ definition }) => definition.shortName));
    const line = new Set(bases.filter((base) => !isExported(base)));
    for (const base of line) for (const next of types.get(base)?.bases ?? []) line.add(next);
    return [...line]
      .flatMap((base) => members.get(base) ?? [])
      .filter(
        ({ definition: { kind, shortName } }) => kind === "field" && isExported(shortName) && !names.has(shortName),
      )
      .map((field) => {
        const definition = {
          ...field.definition,
          name: `${outer.name}.${field.definition.shortName}`,
          line: outer.line,
        };
        return { ...field, file, definition, isPublic };
      });
  });
}

export function readPackage(ownDeclarations: Declaration[], otherDeclarations: Declaration[]): Declaration[] {
  const [own, other] = [read(ownDeclarations), read(otherDeclarations)];
  const types = new Map(own.map((each) => [each.definition.name, each]));
  // A type that is renamed leaves an alias behind, which says in the other state too that the two names mean the same.
  const aliases = new Map([...BUILT_IN_ALIASES, ...aliasesIn(other), ...aliasesIn(own)]);
  // A type that is handed out in one state only comes or goes with what hands it out.
  const exposed = exposedIn(own).intersection(exposedIn(other));
  const embedded = new Set(own.flatMap(({ bases }) => bases));
  return [...own, ...promotedIn(own)].map((each) => {
    const { kind, shortName } = each.definition;
    const owner = ownerOf(each);
    const isPromoted = kind === "field" && embedded.has(owner);
    const isPublic = each.isPublic || (exposed.has(owner) && isExported(shortName) && !isPromoted);
    const { head } = (kind === "type" && types.get(each.bases[0] ?? "")) || each;
    return { ...each, isPublic, head: expanded(head, aliases).trim() };
  });
}
