export const DIRECTIONS = [
  "callers",
  "callees",
  "references",
  "bases",
  "interfaces",
  "subtypes",
  "implementors",
] as const;

export type Direction = (typeof DIRECTIONS)[number];
