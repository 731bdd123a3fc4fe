// Gemfiles and gemspecs are programs and are never run: only their literals are read.
import { posix } from "node:path";
import { literalsIn, type ManifestParser, type Requirement, withoutHashComments } from "./manifest.ts";

const DEV_GROUP = /\bgroups?\b.{0,200}\b(?:development|test)\b/;

/** The name and version constraints that open the arguments of `gem` and `add_dependency`. */
function nameAndVersion(args: string): Pick<Requirement, "name" | "version"> {
  const [name = "", ...rest] = literalsIn(args.replace(/%q<([^>]*)>/, '"$1"').replace(/,\s*(?:\w+:|:\w+\s*=>).*/, ""));
  return { name, version: rest.join(", ") };
}

export const parseGemfile: ManifestParser = (text) => {
  const requires: Requirement[] = [];
  const openBlocks: string[] = [];
  for (const line of withoutHashComments(text)
    .replace(/,\s*\n/g, ", ")
    .split("\n")) {
    const args = /^\s*gem\b(.*)/.exec(line)?.[1];
    if (/^\s*end\b/.test(line)) openBlocks.pop();
    else if (/\bdo\s*(?:\|.*\|\s*)?$|^\s*(?:if|unless|case|begin)\b/.test(line)) openBlocks.push(line);
    else if (args) {
      const context = [...openBlocks, args];
      requires.push({
        ...nameAndVersion(args),
        kind: context.some((part) => DEV_GROUP.test(part)) ? "dev" : "runtime",
        path: /\bpath(?::|\s*=>)\s*["']([^"']+)/.exec(args)?.[1],
        fromSource: context.some((part) => /\bgit(?:hub)?\b[:\s]/.test(part)),
      });
    }
  }
  return { requires };
};

export const parseGemspec: ManifestParser = (text, path) => {
  const code = withoutHashComments(text);
  const literal = (attribute: string): string | undefined =>
    new RegExp(`\\.${attribute}\\s*=\\s*["']([^"'\\n]+)`).exec(code)?.[1];
  const declared = literalsIn(/\.require_paths?\s*=(.*)/.exec(code)?.[1] ?? "");
  return {
    name: literal("name") ?? posix.parse(path).name,
    version: literal("version"),
    description: literal("summary") ?? literal("description"),
    requires: [...code.matchAll(/\.add_(runtime_|development_)?dependency\b(.*)/g)].map(([, kind, args = ""]) => ({
      ...nameAndVersion(args),
      kind: kind === "development_" ? "dev" : "runtime",
    })),
    sourceRoots: (declared.length > 0 ? declared : ["lib"]).map((folder) => ({ prefix: "", folder })),
  };
};
