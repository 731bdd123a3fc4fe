// Edits to JSON with comments. jsonc-parser's own `modify` reformats the lines around an edit and drops their comments.
import { applyEdits, createScanner, findNodeAtLocation, type Node, parseTree } from "jsonc-parser/lib/esm/main.js";

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";
}

/** Sets a member, making the objects above it. A new one goes first, which leaves every other line as it is. */
export function withMember(text: string, path: string[], value: unknown): string {
  const root = parseTree(text) as Node;
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formatted = (indent: string): string => JSON.stringify(value, null, step).replaceAll("\n", eol + indent);
  const existing = findNodeAtLocation(root, path);
  if (existing) return applyEdits(text, [{ ...existing, content: formatted(indentAt(text, existing.offset)) }]);

  const [above, key] = [path.slice(0, -1), path.at(-1) as string];
  const parent = findNodeAtLocation(root, above);
  if (!parent) return withMember(text, above, { [key]: value });
  const [offset, outer] = [parent.offset + 1, indentAt(text, parent.offset)];
  const isOneLine = !text.slice(offset, parent.offset + parent.length).includes("\n");
  const onItsOwnLines = `${eol}${outer}${step}${JSON.stringify(key)}: ${formatted(outer + step)}`;
  const content = parent.children?.length
    ? `${isOneLine ? `${JSON.stringify(key)}:${JSON.stringify(value)}` : onItsOwnLines},`
    : onItsOwnLines + (isOneLine ? eol + outer : "");
  return applyEdits(text, [{ offset, length: 0, content }]);
}

/** Removes a member that is there, with its comma and its line. */
export function withoutMember(text: string, path: string[]): string {
  const member = findNodeAtLocation(parseTree(text) as Node, path)?.parent as Node;
  const before = member.parent?.children?.findLast((sibling) => sibling.offset < member.offset);
  const commaAfter = (node: Node): number | undefined => {
    const scanner = createScanner(text, true);
    scanner.setPosition(node.offset + node.length);
    scanner.scan();
    return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
  };
  const comma = commaAfter(member) ?? (before && commaAfter(before));
  const lead = /\r?\n[ \t]*$/.exec(text.slice(0, member.offset))?.[0].length ?? 0;
  const endsLine = /^[ \t]*,?[ \t]*\r?\n/.test(text.slice(member.offset + member.length));
  const start = member.offset - (endsLine ? lead : 0);
  const cuts = [
    { offset: start, length: member.offset + member.length - start },
    ...(comma === undefined ? [] : [{ offset: comma, length: 1 }]),
  ];
  return applyEdits(
    text,
    cuts.map((cut) => ({ ...cut, content: "" })),
  );
}
