import { pathFrom } from "../../../base/folders.ts";
import { folderOf } from "../../../base/paths.ts";
import { extensionsOf } from "../../shared/resolve/extensions.ts";
import { names } from "../../shared/resolve/library.ts";
import { distinctFiles, type Resolver, type Surroundings } from "../../shared/resolve/resolver.ts";
import type { Rules } from "../../shared/resolve/rules.ts";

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

export const dart: Partial<Rules> = {
  imports: dartResolver,
  isTyped: true,
  impliesReceiver: true,
  includesNest: true,
  callMethod: "call",
  extension: extensionsOf,
  library: {
    wrappers: names("Future FutureOr"),
    keeping: names("where toList toSet reversed skip take"),
    yielding: names("first last single firstWhere removeLast elementAt"),
    visiting: names("forEach map where firstWhere any every expand then listen"),
    mapping: names("map"),
    keys: names("keys"),
    values: names("values"),
  },
};
