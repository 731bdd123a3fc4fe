import { upwardFrom } from "../../shared/resolve/by-path.ts";
import type { Resolver, Surroundings } from "../../shared/resolve/resolver.ts";
import type { Rules } from "../../shared/resolve/rules.ts";
import { LOOSE } from "../../shared/resolve/rules.ts";

/** A script finds its neighbours through an expression such as `$(dirname "$0")`, which is dropped. */
const shellResolver = ({ layout }: Surroundings): Resolver => ({
  resolve(from, source) {
    const path = source.replace(/["']/g, "").replace(/^.*(?:[)}`]|\$\w+)\//s, "");
    return layout.located(path.startsWith("/") ? undefined : layout.first(upwardFrom(from, [""], path)));
  },
});

export const bash: Partial<Rules> = { ...LOOSE, imports: shellResolver };
