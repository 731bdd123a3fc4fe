import {
  identityOf,
  itemsOf,
  type ManifestParser,
  type Override,
  type Requirement,
  type RequirementKind,
  tableAt,
  textOf,
  textsOf,
} from "./manifest.ts";

const SECTIONS: Record<string, RequirementKind> = {
  dependencies: "runtime",
  "build-dependencies": "dev",
  "dev-dependencies": "dev",
};

function requirementsIn(table: unknown, kind: RequirementKind): Requirement[] {
  return Object.entries(tableAt(table)).map(([key, spec]) => {
    const { package: renamed, version, path, git, workspace, optional } = tableAt(spec);
    return {
      name: textOf(renamed) ?? key,
      alias: textOf(renamed) && key,
      version: textsOf([spec, version, path, git])[0] ?? "",
      kind: optional === true && kind === "runtime" ? "optional" : kind,
      path: textOf(path),
      fromSource: git !== undefined,
      catalogKey: workspace === true ? key : undefined,
    };
  });
}

const isUnpublished = (publish: unknown): boolean =>
  publish === false || (Array.isArray(publish) && publish.length === 0);

/** A `[patch]` table is named for the registry or the repository that it applies to. */
function patchesIn(patch: unknown): Override[] {
  return Object.entries(tableAt(patch)).flatMap(([source, table]) =>
    requirementsIn(table, "runtime").map(({ name, path, fromSource }) => ({
      name,
      version: source.includes("://") ? source : undefined,
      by: { path, fromSource },
    })),
  );
}

export const parseCargoToml: ManifestParser = (text) => {
  const toml = tableAt(Bun.TOML.parse(text));
  const [crate, library, workspace] = [tableAt(toml.package), tableAt(toml.lib), tableAt(toml.workspace)];
  const defaults = tableAt(workspace.package);
  const shared = requirementsIn(workspace.dependencies, "runtime");
  const targets = [toml.bin, toml.example, toml.test, toml.bench].flatMap(itemsOf);
  return {
    ...identityOf(crate),
    isPrivate: isUnpublished(crate.publish),
    inherits: (["version", "description", "isPrivate"] as const).filter(
      (field) => tableAt(crate[field === "isPrivate" ? "publish" : field]).workspace === true,
    ),
    defaults: toml.workspace ? { ...identityOf(defaults), isPrivate: isUnpublished(defaults.publish) } : undefined,
    overrides: patchesIn(toml.patch),
    requires: [toml, ...Object.values(tableAt(toml.target))].flatMap((platform) =>
      Object.entries(SECTIONS).flatMap(([section, kind]) => requirementsIn(tableAt(platform, section), kind)),
    ),
    members: textsOf(workspace.members),
    catalog: new Map(shared.map((requirement) => [requirement.alias ?? requirement.name, requirement])),
    mains: crate.name === undefined ? [] : [textOf(library.path) ?? "src/lib.rs"],
    importName: textOf(library.name),
    hasRootedPaths: (crate.edition ?? "2015") === "2015",
    programs: textsOf([...targets.map((target) => tableAt(target).path), crate.build]),
  };
};
