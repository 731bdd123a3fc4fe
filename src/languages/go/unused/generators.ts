// The declarations that the compiler or a generator reads though no code names them.
import type { Unit } from "../../../insight/unused/units.ts";
import { isVendored } from "../../../syntax/file-role.ts";
import { isType } from "../../shared/facts.ts";
import type { Codebase } from "../../shared/unused/conventions.ts";

/** A comment that speaks to the compiler or a generator, and may name declarations anywhere. */
const DIRECTIVE = /^\s*\/\/(?:(?!(?:no)?lint:|https?:)[a-z][\w-]*:\w+|export|sys(?:nb)?)[ \t](.*)/gm;
/** swag describes an API with the types that these comments name. */
const NAMES_SCHEMA = /^\s*\/\/\s*@(?:param|success|failure|response|header)\b(.*)/gim;
/** These tune the compiler or a linter, or say nothing of the declaration below them. */
const PLAIN_DIRECTIVE =
  /^\s*\/\/\s*(?:go:(?!wasmexport)|\w*lint:|(?:revive|go(?:sec|cyclo|cognit)|exhaustive|todo|note):)/;
/** As in `//easyjson:json`, `// swagger:model`, `// +kubebuilder:object:root=true`, `// +genclient` and `// @Router`. */
const MARKER = /^\s*\/\/(?:\s*(?:[a-z][\w-]*:[a-z]|\+[a-z]|ENUM\(|@(?i:router|name)\b))/;
/** Mage runs such a file's functions, ruleguard and go-fuzz load them, and Wire writes code from them. */
const TOOL_TAG = /^\/\/(?:go:build| \+build) (?:.*[ (])?(?:mage|ruleguard|gofuzz|wireinject)\b/m;
const IGNORED = /^\/\/(?:go:build| \+build) ignore\b/m;
/** A mock does not name its interface, but is made from it again. */
const MOCK_AFFIX = /^(?:Mock|Fake)|Mock$/;
/** These tell a generator which interfaces to mock. */
const RUNS_GENERATORS = /(?:^|\/)(?:\.?mockery\.ya?ml|(?:GNU)?[mM]akefile|Taskfile\.ya?ml|[jJ]ustfile)$|\.(?:mk|sh)$/;

/** No build takes the file, so that it is a tool's input. The compiler passes over a name that starts with `_`. */
export function isToolInput({ text }: Codebase, path: string): boolean {
  const code = text(path);
  return /(?:^|\/)_/.test(path) || TOOL_TAG.test(code) || (IGNORED.test(code) && !/^func main\(/m.test(code));
}

function markedIn({ text, unitsIn }: Codebase, path: string): Unit[] {
  const lines = text(path).split("\n");
  return unitsIn(path).filter(({ definition: { line } }) => {
    for (let at = line - 2; /^\s*\/\//.test(lines[at] ?? ""); at--)
      if (MARKER.test(lines[at] as string) && !PLAIN_DIRECTIVE.test(lines[at] as string)) return true;
    return false;
  });
}

export function readByGeneratorsIn(codebase: Codebase): (unit: Unit) => boolean {
  const { modules, paths, allFiles, text, unitsIn } = codebase;
  const wordsIn = (comment: RegExp): Set<string> =>
    new Set(paths.flatMap((path) => [...text(path).matchAll(comment)].flatMap(([, rest = ""]) => rest.split(/\W+/))));
  const [inDirectives, schemas] = [wordsIn(DIRECTIVE), wordsIn(NAMES_SCHEMA)];
  const marked = new Set(paths.flatMap((path) => markedIn(codebase, path)));
  const mocked = new Set([
    ...paths
      .filter((path) => modules.index.fileAt(path)?.isGenerated)
      .flatMap(unitsIn)
      .map(({ definition }) => definition.name.replace(MOCK_AFFIX, "")),
    ...[...allFiles]
      .filter((path) => RUNS_GENERATORS.test(path) && !isVendored(path))
      .flatMap((path) => text(path).split(/\W+/)),
  ]);
  return (unit) => {
    const { kind, shortName } = unit.definition;
    return (
      marked.has(unit) ||
      inDirectives.has(shortName) ||
      (isType({ kind }) && schemas.has(shortName)) ||
      (kind === "interface" && mocked.has(shortName))
    );
  };
}
