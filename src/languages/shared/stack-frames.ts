// What the readers of stack traces share. Each runtime's reader is the `stackFrames` hook of its language.

/** One call in a stack trace, as its runtime prints it. It has a path, or else a function and a namespace. */
export interface StackFrame {
  /** On the machine that ran the code. */
  path?: string;
  line?: number;
  /** The function's own name, without its containers. A closure has that of the function around it, or none. */
  name?: string;
  /** The package and type around the function, where the runtime prints those instead of a full path. */
  namespace?: string;
}

/** The frames among some lines of text, innermost first. The cause of an error is further in than the error. */
export type StackReader = (lines: readonly string[]) => StackFrame[];

/** The last identifier of a qualified name. Placeholders such as `<module>` and `{main}` have none. */
export function ownName(qualified: string | undefined): string | undefined {
  return /(?:^|[\s.:#>\\])([\p{L}_$][\p{L}\p{N}_$]*[?!=]?)$/u.exec(qualified ?? "")?.[1];
}

/** Splits lines into runs, each of which starts at a line that matches. */
export function sectionsOf(lines: readonly string[], opening: RegExp): string[][] {
  const sections: string[][] = [];
  for (const line of lines) {
    if (sections.length === 0 || opening.test(line)) sections.push([]);
    sections.at(-1)?.push(line);
  }
  return sections;
}

/** The named groups of every match. A log may put a whole trace on one line, or a prefix before each. */
export function groupsIn(lines: readonly string[], pattern: RegExp): Record<string, string | undefined>[] {
  return lines.flatMap((line) => [...line.matchAll(pattern)].map(({ groups }) => groups ?? {}));
}
