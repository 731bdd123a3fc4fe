import { pathFrom } from "../../../base/folders.ts";
import { folderOf } from "../../../base/paths.ts";
import { distinctFiles, type Resolver, type Surroundings } from "../../shared/resolve/resolver.ts";
import type { Rules } from "../../shared/resolve/rules.ts";
import { LOOSE } from "../../shared/resolve/rules.ts";

const dartResolver = ({ layout, dependenciesIn }: Surroundings): Resolver => ({
  resolve(from, source) {
    const [, name, path = ""] = /^package:([^/]+)\/(.*)/.exec(source) ?? [];
    if (name === undefined) return layout.located(layout.first([pathFrom(folderOf(from), source)]));
    const providers = [...layout.packagesIn("pub").map((to) => ({ layout, to })), ...dependenciesIn("pub")];
    return distinctFiles(
      providers
        .filter(({ to }) => to.name === name)
        .flatMap((provider) =>
          provider.layout.located(provider.layout.first([pathFrom(provider.to.folder, "lib", path)])),
        ),
    );
  },
});

export const dart: Partial<Rules> = { ...LOOSE, imports: dartResolver, callsMethodsBare: true };
