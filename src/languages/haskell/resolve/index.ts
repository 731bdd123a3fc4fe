import { nearestEndingIn } from "../../shared/resolve/by-path.ts";
import type { Resolver, Surroundings } from "../../shared/resolve/resolver.ts";
import type { Rules } from "../../shared/resolve/rules.ts";
import { LOOSE } from "../../shared/resolve/rules.ts";

const haskellResolver = ({ layout }: Surroundings): Resolver => ({
  resolve: (from, source) => layout.located(nearestEndingIn(layout, from, `${source.replaceAll(".", "/")}.hs`)),
});

export const haskell: Partial<Rules> = { ...LOOSE, imports: haskellResolver };
