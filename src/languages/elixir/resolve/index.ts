import { type Lookup, valueless } from "../../../graph/trace/resolve/names.ts";
import type { Entity } from "../../../graph/trace/resolve/source-file.ts";
import { declarationsOf } from "../../shared/resolve/project-wide.ts";
import type { Resolver, Surroundings } from "../../shared/resolve/resolver.ts";
import type { Rules } from "../../shared/resolve/rules.ts";
import { external } from "../../shared/resolve/values.ts";

const elixirResolver = ({ layout, namespaces }: Surroundings): Resolver => ({
  resolve: (_from, source) => layout.located(namespaces.filesOf("elixir", source)),
});

function definedIn(module: string, { name, space, from }: Lookup): Entity[] {
  const full = module ? `${module}.${name}` : name;
  return declarationsOf(from, name, (definition) => definition.name === full).filter(
    ({ kind }) => (kind === "type") === (space === "type"),
  );
}

export const elixir: Partial<Rules> = {
  imports: elixirResolver,
  importsName: "namespaces",
  fits: ({ kind }, space) => (kind === "function") === (space === "call"),
  qualified(module, lookup) {
    const entities = definedIn(module, lookup);
    return entities.length > 0 ? [{ entities }] : valueless(external(lookup.name));
  },
  unbound(lookup) {
    const { usage } = lookup.from;
    const imported = usage.scopes.flatMap(({ wildcards = [] }) => wildcards.map((id) => usage.exprs.at(id)));
    const entities = imported.flatMap((expr) => (expr?.[0] === "module" ? definedIn(expr[1], lookup) : []));
    return entities.length > 0 ? [{ entities }] : undefined;
  },
};
