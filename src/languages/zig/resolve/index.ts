import { pathFrom } from "../../../base/folders.ts";
import { folderOf } from "../../../base/paths.ts";
import type { Resolver, Surroundings } from "../../shared/resolve/resolver.ts";
import type { Rules } from "../../shared/resolve/rules.ts";
import { LOOSE } from "../../shared/resolve/rules.ts";

const zigResolver = ({ layout }: Surroundings): Resolver => ({
  resolve: (from, source) => layout.located(layout.first([pathFrom(folderOf(from), source)])),
});

export const zig: Partial<Rules> = { ...LOOSE, imports: zigResolver };
