import {
  identityOf,
  type ManifestParser,
  type Requirement,
  type RequirementKind,
  tableAt,
  textOf,
  textsOf,
} from "./manifest.ts";

/** Names without a vendor, such as `php` and `ext-json`, are the platform's. */
function requirementsIn(table: unknown, kind: RequirementKind): Requirement[] {
  return Object.entries(tableAt(table))
    .filter(([name]) => name.includes("/"))
    .map(([name, version]) => ({ name, version: textOf(version) ?? "", kind }));
}

export const parseComposerJson: ManifestParser = (text) => {
  const json = tableAt(Bun.JSONC.parse(text));
  const mappings = (standard: string): { prefix: string; folder: string }[] =>
    [json.autoload, json["autoload-dev"]]
      .flatMap((section) => Object.entries(tableAt(section, standard)))
      .flatMap(([prefix, folders]) => textsOf(folders || ".").map((folder) => ({ prefix, folder })));
  // PSR-0 keeps the prefix in the path.
  const psr0 = mappings("psr-0").map(({ prefix, folder }) => ({
    prefix,
    folder: `${folder}/${prefix.replaceAll("\\", "/")}`,
  }));
  return {
    ...identityOf(json),
    requires: [...requirementsIn(json.require, "runtime"), ...requirementsIn(json["require-dev"], "dev")],
    sourceRoots: [...mappings("psr-4"), ...psr0],
    programs: textsOf(json.bin),
  };
};
