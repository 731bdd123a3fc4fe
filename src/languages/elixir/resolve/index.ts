import type { Resolver, Surroundings } from "../../shared/resolve/resolver.ts";
import type { Rules } from "../../shared/resolve/rules.ts";
import { LOOSE } from "../../shared/resolve/rules.ts";

const elixirResolver = ({ layout, namespaces }: Surroundings): Resolver => ({
  resolve: (_from, source) => layout.located(namespaces.filesOf("elixir", source)),
});

export const elixir: Partial<Rules> = { ...LOOSE, imports: elixirResolver, importsName: "namespaces" };
