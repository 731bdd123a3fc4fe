import {
  identityOf,
  type ManifestParser,
  type Requirement,
  type RequirementKind,
  tableAt,
  textOf,
  textsOf,
} from "./manifest.ts";

function requirementsIn(table: unknown, kind: RequirementKind): Requirement[] {
  return Object.entries(tableAt(table)).map(([name, spec]) => {
    const { version, path, git } = tableAt(spec);
    const asked = textsOf([spec, version, path, git])[0] ?? "";
    return { name, version: asked, kind, path: textOf(path), fromSource: git !== undefined };
  });
}

export const parsePubspec: ManifestParser = (text) => {
  const yaml = tableAt(Bun.YAML.parse(text));
  return {
    ...identityOf(yaml),
    isPrivate: yaml.publish_to === "none",
    requires: [...requirementsIn(yaml.dependencies, "runtime"), ...requirementsIn(yaml.dev_dependencies, "dev")],
    mains: textsOf(yaml.name).map((name) => `lib/${name}.dart`),
    members: textsOf(yaml.workspace),
  };
};
