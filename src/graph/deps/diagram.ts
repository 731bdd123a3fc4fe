import { type Arrow, type DependencyRow, nodeOf } from "./row.ts";

export const DIAGRAM_FORMATS = ["mermaid", "dot"] as const;

interface Notation {
  open: string;
  close: string[];
  node(id: string, text: string): string;
  arrow(from: string, to: string, arrow: Arrow): string;
}

/** Mermaid reads markup inside quotes too, so all but plain characters become entity codes. */
const mermaidText = (text: string): string =>
  `"${text.replace(/[^\p{L}\p{N} ._/:@=^~,+-]/gu, (character) => `#${character.codePointAt(0)};`)}"`;

const dotText = (text: string): string => `"${text.replace(/["\\]/g, "\\$&").replace(/\p{Cc}/gu, " ")}"`;

const NOTATIONS: Record<(typeof DIAGRAM_FORMATS)[number], Notation> = {
  mermaid: {
    open: "graph LR",
    close: [],
    node: (id, text) => `${id}[${mermaidText(text)}]`,
    arrow: (from, to, { label, isDashed }) =>
      `${from} ${isDashed ? "-.->" : "-->"}${label ? `|${mermaidText(label)}|` : ""} ${to}`,
  },
  dot: {
    open: "digraph deps {",
    close: ["}"],
    node: (id, text) => `${id} [label=${dotText(text)}];`,
    arrow(from, to, { label, isDashed }) {
      const attributes = [label ? `label=${dotText(label)}` : "", isDashed ? "style=dashed" : ""].filter(Boolean);
      return `${from} -> ${to}${attributes.length > 0 ? ` [${attributes.join(", ")}]` : ""};`;
    },
  },
};

/** The lines of a diagram with one arrow for each row that is a link, and a lone node for each that is not. */
export function drawDiagram(
  rows: readonly (DependencyRow | { arrow: Arrow })[],
  format: keyof typeof NOTATIONS,
): string[] {
  const notation = NOTATIONS[format];
  const names = new Set(
    rows.flatMap((row) => (row.arrow ? [row.arrow.from, row.arrow.to] : [nodeOf((row as DependencyRow).file)])),
  );
  const ids = new Map([...names].map((name, index) => [name, `n${index}`]));
  const body = [
    ...[...ids].map(([name, id]) => notation.node(id, name)),
    ...rows.flatMap(({ arrow }) =>
      arrow ? notation.arrow(ids.get(arrow.from) ?? "", ids.get(arrow.to) ?? "", arrow) : [],
    ),
  ];
  return [notation.open, ...body.map((line) => `  ${line}`), ...notation.close];
}
