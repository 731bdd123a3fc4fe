import { fileNameOf, isInside } from "../../../base/paths.ts";
import { roleOf } from "../../../syntax/file-role.ts";
import type { Resolver, Surroundings } from "../../shared/resolve/resolver.ts";
import type { Rules } from "../../shared/resolve/rules.ts";
import { LOOSE } from "../../shared/resolve/rules.ts";

/** A Swift module is a target's folder: `Sources/Name` or `Tests/Name` by the package manager's convention. */
const swiftResolver = ({ layout }: Surroundings): Resolver => {
  const targetOf = (path: string): string =>
    /^(?:.*\/)?(?:Sources|Tests)\/[^/]+(?=\/)/.exec(path)?.[0] ?? path.replace(/\/?[^/]*$|\/.*/, "");
  const targets = Map.groupBy(
    layout.paths.filter((path) => path.endsWith(".swift")),
    targetOf,
  );
  return {
    resolve(from, source) {
      const named = [...targets].filter(([folder]) => fileNameOf(folder) === source && !isInside(folder, from));
      return layout.located(named.flatMap(([, paths]) => paths).filter((path) => roleOf(path) !== "vendored"));
    },
    siblingScopeOf: (path) => `${targetOf(path)}\0swift`,
    siblingsOf: (path) => targets.get(targetOf(path)) ?? [],
  };
};

export const swift: Partial<Rules> = { ...LOOSE, imports: swiftResolver, callsMethodsBare: true };
