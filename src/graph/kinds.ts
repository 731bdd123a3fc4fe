import type { Definition } from "../syntax/facts.ts";

/** What is defined inside one of these is its own business. */
export const isCallable = (definition: Definition | undefined): boolean =>
  definition?.kind === "function" || definition?.kind === "method" || definition?.kind === "macro";

export const isType = ({ kind }: Definition): boolean =>
  kind === "class" || kind === "interface" || kind === "enum" || kind === "type";
