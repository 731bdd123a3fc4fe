import { posix } from "node:path";
import {
  type Fields,
  itemsOf,
  type ManifestParser,
  type Requirement,
  tableAt,
  textOf,
  xmlRoot,
  xmlText,
  xmlVariables,
} from "./manifest.ts";

const withSlashes = (path: string): string => path.replaceAll("\\", "/");

function itemsNamed(project: Fields, name: string): Fields[] {
  return itemsOf(project.ItemGroup).flatMap((group) => itemsOf(tableAt(group)[name]).map((item) => tableAt(item)));
}

function packageRequirement(item: Fields): Requirement {
  const name = textOf(item["@Include"]) ?? "";
  const version = xmlText(item["@Version"] ?? item.Version ?? item["@VersionOverride"]);
  return { name, version: version ?? "", kind: "runtime", catalogKey: version ? undefined : name.toLowerCase() };
}

function projectRequirement(item: Fields): Requirement {
  const { dir, name } = posix.parse(withSlashes(textOf(item["@Include"]) ?? ""));
  return { name, version: dir, kind: "runtime", path: dir || "." };
}

/** A project file, or the `Directory.*.props` that the projects below it share. */
export const parseMsBuild: ManifestParser = (text, path) => {
  const project = xmlRoot(text.replace(/\$\((\w+)\)/g, (_, property) => `\${${property}}`));
  const variables = new Map(itemsOf(project.PropertyGroup).flatMap(xmlVariables));
  const { name: fileName, ext } = posix.parse(path);
  const central = itemsNamed(project, "PackageVersion").map(packageRequirement);
  return {
    name: ext === ".props" ? undefined : (variables.get("PackageId") ?? variables.get("AssemblyName") ?? fileName),
    version: variables.get("Version") ?? variables.get("VersionPrefix"),
    description: variables.get("Description"),
    isPrivate: variables.get("IsPackable")?.toLowerCase() === "false",
    requires: [
      ...itemsNamed(project, "PackageReference").map(packageRequirement),
      // NuGet gives these to every project for the build only, with no assemblies to compile against.
      ...itemsNamed(project, "GlobalPackageReference").map(
        (item): Requirement => ({ ...packageRequirement(item), kind: "dev" }),
      ),
      ...itemsNamed(project, "ProjectReference").map(projectRequirement),
    ],
    catalog: new Map(central.map((requirement) => [requirement.name.toLowerCase(), requirement])),
    variables: variables.set("MSBuildProjectName", fileName),
  };
};

export const parsePackagesConfig: ManifestParser = (text) => ({
  requires: itemsOf(xmlRoot(text).package).map((item) => {
    const { "@id": name, "@version": version } = tableAt(item);
    return { name: textOf(name) ?? "", version: textOf(version) ?? "", kind: "runtime" };
  }),
});

/** `.sln` and `.slnx` both quote the path of each project. */
export const parseSolution: ManifestParser = (text) => ({
  requires: [],
  members: [...text.matchAll(/"([^"\n]+\.(?:cs|fs|vb)proj)"/g)].map(([, path = ""]) =>
    posix.dirname(withSlashes(path)),
  ),
});
