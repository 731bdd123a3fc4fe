// The decorators that hand a definition to nothing else, so that it is used only where its name is.
import type { Unit } from "../../../insight/unused/units.ts";
import { type Codebase, isTopLevel } from "../../shared/unused/conventions.ts";

const STANDARD =
  /^(?:(?:static|class|abstract)method|(?:cached_)?property|dataclass|final|(?:lru_)?cache|(?:async)?contextmanager|unique|total_ordering|runtime_checkable|deprecated)$/;
const DEFINITION = /^( *)(?:async )?def (\w+)\((\w*)/gm;
const DOCSTRING_OR_COMMENT = /("""|''')[\s\S]*?\1|#.*/g;

/** Whether a decorator's code only calls what it is given from a wrapper, and only returns that wrapper. */
function onlyWraps(source: string): boolean {
  const code = source.replace(DOCSTRING_OR_COMMENT, "");
  const [outer, ...inner] = [...code.matchAll(DEFINITION)].map(([, , name = "", first = ""]) => ({ name, first }));
  const wrapper = inner.at(-1);
  // With arguments of its own, it is a function that makes the decorator.
  const given = (inner.at(-2) ?? outer)?.first;
  if (!wrapper || !given || inner.length > 2) return false;
  const body = code.slice(code.indexOf(`def ${wrapper.name}(`));
  const harmless = new RegExp(
    [
      String.raw`\bdef \w+\(\w*|\bwraps\(${given}\)|\b${given}\.__(?:name|qualname|doc)__`,
      String.raw`\breturn (?:${inner.map(({ name }) => name).join("|")})\s*$`,
    ].join("|"),
    "gm",
  );
  const rest = code
    .replace(body, () => body.replace(new RegExp(String.raw`\b${given}\(`, "g"), "("))
    .replace(harmless, "");
  const isDecoratedInTurn = /^\s*@(?!(?:functools\.)?wraps\b)/m.test(code);
  return (
    !isDecoratedInTurn &&
    !new RegExp(String.raw`\b(?:${[given, ...inner.map(({ name }) => name)].join("|")})\b`).test(rest)
  );
}

/** Tells the definitions whose every decorator is a standard one, or a wrapper of the project's own. */
export function onlyWrappedIn({ paths, text, unitsIn }: Codebase): (unit: Unit) => boolean {
  const byName = Map.groupBy(paths.flatMap(unitsIn).filter(isTopLevel), ({ definition }) => definition.name);
  const known = new Map<string, boolean>();
  const isWrapper = (name: string): boolean =>
    byName.get(name)?.every(
      ({ path, definition: { kind, start, end } }) =>
        kind === "function" &&
        onlyWraps(
          text(path)
            .split("\n", end)
            .slice(start - 1)
            .join("\n"),
        ),
    ) ?? false;
  // After a dot, a name may be a method of any object, such as `app.route`.
  const isInert = (written: string): boolean =>
    STANDARD.test(written.replace(/^(?:abc|functools|contextlib|dataclasses|enum|typing|warnings)\./, "")) ||
    known.getOrInsertComputed(written, isWrapper);
  return ({ definition: { decorators } }) =>
    !!decorators && [...decorators.matchAll(/@([\w.]*)/g)].every(([, written = ""]) => isInert(written));
}
