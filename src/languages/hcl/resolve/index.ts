import { pathFrom } from "../../../base/folders.ts";
import { folderOf } from "../../../base/paths.ts";
import { valueless } from "../../../graph/trace/resolve/names.ts";
import type { SourceFile } from "../../../graph/trace/resolve/source-file.ts";
import { declarationsOf } from "../../shared/resolve/project-wide.ts";
import type { Resolver, Surroundings } from "../../shared/resolve/resolver.ts";
import type { Rules } from "../../shared/resolve/rules.ts";
import { external } from "../../shared/resolve/values.ts";

const terraformResolver = ({ layout }: Surroundings): Resolver => ({
  resolve(from, source) {
    const files = source.startsWith(".") ? layout.filesIn(pathFrom(folderOf(from), source)) : [];
    return layout.located(files.filter((path) => path.endsWith(".tf")));
  },
});

/** The folder of the module that a `module` block in this file's folder calls. */
function folderCalled(from: SourceFile, name: string): string | undefined {
  const block = from
    .definitionsNamed(name)
    .find(({ path, definition }) => definition.name === `module.${name}` && folderOf(path) === folderOf(from.path));
  const imports = block && from.modules.index.contentOf(block.path)?.facts?.imports;
  const source =
    block && imports?.find(({ line }) => line >= block.definition.line && line <= block.definition.end)?.source;
  return source?.startsWith(".") ? pathFrom(folderOf(from.path), source) : undefined;
}

export const hcl: Partial<Rules> = {
  imports: terraformResolver,
  qualified(path, { name, from }) {
    const [, side, module] = /^(input|module)\.([^.]+)$/.exec(path) ?? [];
    const folder = module ? folderCalled(from, module) : folderOf(from.path);
    const prefix = side ? (side === "input" ? "var" : "output") : path;
    const full = prefix === "local" ? name : `${prefix}.${name}`;
    const entities = declarationsOf(
      from,
      name,
      (definition, file) => definition.name === full && folderOf(file) === folder,
    );
    return entities.length > 0 ? [{ entities }] : valueless(external(name));
  },
};
