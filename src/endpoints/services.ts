import { foldersUpFrom } from "../base/folders.ts";
import { fileNameOf, folderOf } from "../base/paths.ts";
import type { ProjectIndex } from "../index/project-index.ts";

const SERVICE_ROOT =
  /^(?:Dockerfile|package\.json|pom\.xml|build\.gradle(?:\.kts)?|go\.mod|Cargo\.toml|pyproject\.toml|requirements\.txt|composer\.json|Gemfile|mix\.exs|.*\.csproj)$/;

/** A service is the nearest folder that is built or packaged on its own. */
export function serviceNamer(index: ProjectIndex): (path: string) => string {
  const roots = new Set(
    index.snapshot.files.filter(({ path }) => SERVICE_ROOT.test(fileNameOf(path))).map(({ path }) => folderOf(path)),
  );
  return (path) => {
    const root = foldersUpFrom(folderOf(path))
      .find((folder) => roots.has(folder))
      ?.replace(/(?:^|\/)(?:src|app|html|assets)$/, "");
    return root ? fileNameOf(root) : index.project.name;
  };
}

/** `Catalog.API` and `catalog-api` are one name. */
export const plain = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, "");
