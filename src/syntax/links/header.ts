import { languageOf } from "../../languages/index.ts";
import { bareCode } from "./bare-code.ts";

/** What a file says about its place among the others, and its facts leave out. */
export interface Header {
  /** The `package` clause of Go, Java, Kotlin or Scala. */
  package?: string;
  /** C#'s `global using` namespaces. */
  globalUsings?: string[];
}

export async function readHeader(path: string, text: string): Promise<Header> {
  const language = languageOf(path, text)?.id ?? "";
  const namesAfter = (pattern: RegExp): string[] =>
    [...bareCode(language, text).matchAll(pattern)].map(([, name = ""]) => name.replaceAll("`", ""));
  if (language === "csharp") return { globalUsings: namesAfter(/^[ \t]*global\s+using\s+(?:global::)?([\w.]+)\s*;/gm) };
  // Scala may spell one package as several clauses.
  return { package: namesAfter(/^[ \t]*package\s+(?!object\b)([\p{L}\p{N}_.`]+)/gmu).join(".") };
}
