import { pathFrom } from "../../../base/folders.ts";
import { folderOf } from "../../../base/paths.ts";
import type { Resolver, Surroundings } from "../../shared/resolve/resolver.ts";
import type { Rules } from "../../shared/resolve/rules.ts";
import { LOOSE } from "../../shared/resolve/rules.ts";

const terraformResolver = ({ layout }: Surroundings): Resolver => ({
  resolve(from, source) {
    const files = source.startsWith(".") ? layout.filesIn(pathFrom(folderOf(from), source)) : [];
    return layout.located(files.filter((path) => path.endsWith(".tf")));
  },
});

export const hcl: Partial<Rules> = { ...LOOSE, imports: terraformResolver };
