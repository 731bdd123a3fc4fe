import {
  identityOf,
  type ManifestParser,
  type Requirement,
  type RequirementKind,
  tableAt,
  textOf,
  textsOf,
} from "./manifest.ts";

const SECTIONS: Record<string, RequirementKind> = {
  dependencies: "runtime",
  peerDependencies: "peer",
  optionalDependencies: "optional",
  devDependencies: "dev",
};

function requirementOf(key: string, spec: unknown, kind: RequirementKind): Requirement {
  const version = textOf(spec) ?? "";
  const renamed = /^(npm|workspace):((?:@[^/@]+\/)?[a-z][^/@]*)(?:@(.*))?$/i.exec(version);
  if (renamed?.[2]) {
    return { name: renamed[2], alias: key, version: renamed[3] ?? "", kind, fromSource: renamed[1] === "workspace" };
  }
  if (version.startsWith("catalog:")) {
    return { name: key, version, kind, catalogKey: `${version.slice("catalog:".length) || "default"} ${key}` };
  }
  const path = /^(?:file:|link:|portal:|(?:workspace:)?(?=\.\.?\/))(.+)/.exec(version)?.[1];
  return { name: key, version, kind, path, fromSource: /[:/]|^\*$/.test(version) };
}

/** The `catalog` and `catalogs` of pnpm and Bun. */
function catalogsIn(holder: unknown): [string, Requirement][] {
  const { catalog, catalogs } = tableAt(holder);
  return Object.entries({ default: catalog, ...tableAt(catalogs) }).flatMap(([label, entries]) =>
    Object.entries(tableAt(entries)).map(([key, spec]): [string, Requirement] => [
      `${label} ${key}`,
      requirementOf(key, spec, "runtime"),
    ]),
  );
}

export const parsePackageJson: ManifestParser = (text) => {
  const json = tableAt(Bun.JSONC.parse(text));
  return {
    ...identityOf(json),
    isPrivate: json.private === true || json.private === "true",
    requires: Object.entries(SECTIONS).flatMap(([section, kind]) =>
      Object.entries(tableAt(json, section)).map(([key, spec]) => requirementOf(key, spec, kind)),
    ),
    members: textsOf(tableAt(json.workspaces).packages ?? json.workspaces),
    catalog: new Map([...catalogsIn(json), ...catalogsIn(json.workspaces)]),
    mains: textsOf([json.source, json.module, json.main, json.types, json.typings]),
    programs: textsOf([json.bin, ...Object.values(tableAt(json.bin))]),
    exports: json.exports ?? undefined,
    imports: json.imports,
  };
};

export const parsePnpmWorkspace: ManifestParser = (text) => {
  const yaml = tableAt(Bun.YAML.parse(text));
  return { requires: [], members: textsOf(yaml.packages), catalog: new Map(catalogsIn(yaml)) };
};
