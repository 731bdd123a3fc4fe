// The methods that Lombok's annotations add to a class. Each stands on the line of its field.
import type { Definition } from "../shared/facts.ts";

export interface Accessor {
  name: string;
  isGetter: boolean;
}

/** `annotations` are those of the field and of its class, and `head` is the field's modifiers and type. */
export function accessorsOf(field: string, head: string, annotations: string): Accessor[] {
  if (/\bstatic\b/.test(head)) return [];
  const isFluent = /\bfluent\s*=\s*true/.test(annotations);
  const isBoolean = /\bboolean\b/.test(head);
  const stem = (isBoolean ? field.replace(/^is(?=[A-Z])/, "") : field).replace(/^./, (initial) =>
    initial.toUpperCase(),
  );
  const has = (names: string): boolean =>
    new RegExp(String.raw`@(?:lombok\.)?(?:${names})\b(?!\s*\(\s*")`).test(annotations);
  return [
    ...(has("Data|Getter|Value")
      ? [{ name: isFluent ? field : `${isBoolean ? "is" : "get"}${stem}`, isGetter: true }]
      : []),
    ...(has("Data|Setter") && !/\bfinal\b/.test(head)
      ? [{ name: isFluent ? field : `set${stem}`, isGetter: false }]
      : []),
  ];
}

export function impliedDefinitions(definitions: readonly Definition[], text: string): Definition[] {
  if (!text.includes("lombok")) return [];
  const written = new Set(definitions.filter(({ kind }) => kind === "method").map(({ name }) => name));
  return definitions.flatMap((field) => {
    const owner = definitions[field.parent];
    const head = field.signature.slice(0, field.signature.lastIndexOf(field.shortName));
    const accessors =
      owner && field.kind === "field"
        ? accessorsOf(field.shortName, head, `${owner.decorators} ${field.decorators}`)
        : [];
    const type = head.replace(/\b(?:private|protected|public|final|transient|volatile) /g, "");
    return accessors
      .map(
        ({ name, isGetter }): Definition => ({
          ...field,
          name: `${owner?.name}.${name}`,
          shortName: name,
          kind: "method",
          signature: isGetter ? `public ${type}${name}()` : `public void ${name}(${type}${field.shortName})`,
          decorators: undefined,
          exported: true,
        }),
      )
      .filter(({ name }) => !written.has(name));
  });
}
