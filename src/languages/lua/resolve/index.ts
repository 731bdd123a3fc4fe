import { upwardFrom } from "../../shared/resolve/by-path.ts";
import { firstFound, type Resolver, type Surroundings } from "../../shared/resolve/resolver.ts";
import type { Rules } from "../../shared/resolve/rules.ts";
import { LOOSE } from "../../shared/resolve/rules.ts";

const luaResolver = ({ layout }: Surroundings): Resolver => ({
  resolve(from, source) {
    const path = source.replaceAll(".", "/");
    const files = [`${path}.lua`, `${path}/init.lua`];
    return layout.located(firstFound(files, (file) => layout.first(upwardFrom(from, ["lua", "src", "lib", ""], file))));
  },
});

export const lua: Partial<Rules> = { ...LOOSE, imports: luaResolver, isLinkable: (_path, { exported }) => exported };
