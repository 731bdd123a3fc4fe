import { isMember } from "../../../graph/trace/resolve/source-file.ts";
import { upwardFrom } from "../../shared/resolve/by-path.ts";
import { declarationsOf } from "../../shared/resolve/project-wide.ts";
import { firstFound, type Resolver, type Surroundings } from "../../shared/resolve/resolver.ts";
import type { Rules } from "../../shared/resolve/rules.ts";

const luaResolver = ({ layout }: Surroundings): Resolver => ({
  resolve(from, source) {
    const path = source.replaceAll(".", "/");
    const files = [`${path}.lua`, `${path}/init.lua`];
    return layout.located(firstFound(files, (file) => layout.first(upwardFrom(from, ["lua", "src", "lib", ""], file))));
  },
});

export const lua: Partial<Rules> = {
  imports: luaResolver,
  reexports: true,
  hasOutsideMembers: true,
  isLinkable: (_path, { exported }) => exported,
  unbound({ name, from }) {
    const entities = declarationsOf(from, name, (definition) => definition.name === name && definition.exported).filter(
      (entity) => !isMember(entity),
    );
    return entities.length > 0 ? [{ entities, isGuess: entities.length > 1 }] : undefined;
  },
};
