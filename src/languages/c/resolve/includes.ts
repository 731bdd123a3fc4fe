import type { SourceFile } from "../../../graph/trace/resolve/source-file.ts";

/** A file, and all that it includes, however indirectly. */
export function includedBy({ modules, path }: SourceFile): Set<string> {
  const paths = new Set([path]);
  for (const from of paths) {
    for (const { source } of modules.index.contentOf(from)?.imports ?? [])
      for (const file of modules.resolve(from, source)) paths.add(file.path);
  }
  return paths;
}
