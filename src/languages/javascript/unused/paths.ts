// The modules whose paths a config, a page or code writes, other than in an import that was followed. A tool may load those.
import { fileNameOf, folderOf } from "../../../base/paths.ts";
import { isProse, isVendored } from "../../../syntax/file-role.ts";
import type { Codebase } from "../../shared/unused/conventions.ts";
import { PLAIN_FILE, stemOf } from "./loading.ts";

const PATH_IN_TEXT = /[\w@~.$[\]()-]*\/[\w@.$[\]()/-]+|[\w.-]+\.[cm]?[jt]sx?\b/g;
/** A relative start, an alias, a variable or a build's output, any of which may stand for a folder of another name. */
const ANY_FOLDER = /^(?:$|[.@~$#]|(?:dist|build|out|lib|esm|cjs)$)|[$)\]]/;

const parentOf = (path: string): string => fileNameOf(folderOf(path.replace(/\/index(?:\.\w+)?$/, "")));

export function namedByPathIn(
  { modules, text }: Codebase,
  isLibrary: (source: string) => boolean,
): (path: string) => boolean {
  /** A stem, or `folder/stem` for words such as `image/png` that are a path only if such a folder holds such a file. */
  const named = new Set<string>();
  for (const [path, content] of modules.index.entries()) {
    const isSilent = (isProse(path) && !path.endsWith(".mdx")) || /lock|\.(?:s?css|svg|po|sql)$/.test(path);
    if (isSilent || content.summary.skipped || isVendored(path)) continue;
    const imported = new Set(content.imports.map(({ source }) => source));
    for (const [written] of text(path).matchAll(PATH_IN_TEXT)) {
      const isScript = PLAIN_FILE.test(written);
      if (imported.has(written) && modules.resolve(path, written).length > 0) continue;
      // One that starts with a slash and names no script is a route.
      if (
        !isScript &&
        (written.startsWith("/") || ((/^@/.test(written) || imported.has(written)) && isLibrary(written)))
      )
        continue;
      const isAnywhere = isScript || imported.has(written) || ANY_FOLDER.test(parentOf(written));
      named.add(isAnywhere ? stemOf(written) : `${parentOf(written)}/${stemOf(written)}`);
    }
  }
  return (path) => named.has(stemOf(path)) || named.has(`${parentOf(path)}/${stemOf(path)}`);
}
