// Maven and Gradle. A package's name is `group:artifact`.
import {
  itemsOf,
  literalsIn,
  type ManifestParser,
  type Requirement,
  tableAt,
  textOf,
  textsOf,
  xmlRoot,
  xmlText,
  xmlVariables,
} from "./manifest.ts";

const reference = (variable: string): string => `\${${variable}}`;

/** A Gradle project is named after its folder, unless a settings file beside it says otherwise. */
export const FOLDER_NAME_VARIABLE = "project.folder";

function mavenRequirement(dependency: unknown): Requirement {
  const { groupId, artifactId, version, scope, optional } = tableAt(dependency);
  const name = `${xmlText(groupId)}:${xmlText(artifactId)}`;
  const kind = xmlText(scope) === "test" ? "dev" : xmlText(optional) === "true" ? "optional" : "runtime";
  return { name, version: xmlText(version) ?? "", kind, catalogKey: version === undefined ? name : undefined };
}

export const parsePom: ManifestParser = (text) => {
  const pom = xmlRoot(text);
  const parent = tableAt(pom.parent);
  const [group = "", version = ""] = [pom.groupId ?? parent.groupId, pom.version ?? parent.version].map(xmlText);
  const artifact = xmlText(pom.artifactId);
  const sections = [pom, ...itemsOf(tableAt(pom.profiles).profile)];
  const dependenciesIn = (section: unknown): unknown[] => itemsOf(tableAt(section, "dependencies").dependency);
  const managed = dependenciesIn(pom.dependencyManagement).map(mavenRequirement);
  return {
    name: artifact && `${group}:${artifact}`,
    version,
    description: xmlText(pom.description),
    requires: [...itemsOf(pom.parent), ...sections.flatMap(dependenciesIn)].map(mavenRequirement),
    members: sections.flatMap((section) => textsOf(tableAt(section, "modules").module)),
    catalog: new Map(managed.map((requirement) => [requirement.name, requirement])),
    variables: new Map([
      ...xmlVariables(pom.properties),
      ...xmlVariables(parent).map(([name, value]): [string, string] => [`project.parent.${name}`, value]),
      ["project.groupId", group],
      ["project.version", version],
    ]),
  };
};

function withoutComments(script: string): string {
  return script.replace(/("[^"\n]*"|'[^'\n]*')|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g, "$1");
}

const DEPENDENCY =
  /\b(\w*(?:[iI]mplementation|[aA]pi|[cC]ompile(?:Only)?|[rR]untime(?:Only)?|Processor)|kapt|ksp)(?: *\(\s*| +)((?:\$\{[\w.]*\}|[^\n;}])*)/g;
const ASSIGNMENT = /^[ \t]*(?:(?:val|var|def) +|ext\.|project\.)?(\w+)[ \t]*(?:=[ \t]*)?["']([^"'\n]*)["']/gm;

/** Gradle reads `-`, `_` and `.` in a catalog's alias alike. */
const catalogKeyOf = (alias: string): string => `libs.${alias.replace(/[-_]/g, ".")}`;

function gradleRequirements(configuration: string, notation: string): Requirement[] {
  const kind = /test/i.test(configuration) ? "dev" : "runtime";
  const alias = /\blibs\.([\w.]+)/.exec(notation)?.[1];
  if (alias && !alias.startsWith("versions."))
    return [{ name: "", version: "", kind, catalogKey: catalogKeyOf(alias) }];
  const literals = literalsIn(notation.replace(/\$(\w+)/g, (_, variable) => reference(variable)));
  const coordinates = /^group\s*[:=]/.test(notation) ? [literals.join(":")] : literals;
  return coordinates.flatMap((written) => {
    const [group, artifact, version = ""] = written.split(":");
    return group && artifact ? [{ name: `${group}:${artifact}`, version, kind }] : [];
  });
}

/** A build script is a program and is never run: only literal coordinates, variables and catalog aliases are read. */
export const parseGradleBuild: ManifestParser = (text) => {
  const script = withoutComments(text);
  const variables = new Map([...script.matchAll(ASSIGNMENT)].map(([, name = "", value = ""]) => [name, value]));
  return {
    name: `${reference("group")}:${variables.get("artifactId") ?? reference(FOLDER_NAME_VARIABLE)}`,
    version: variables.get("version"),
    description: variables.get("description"),
    requires: [...script.matchAll(DEPENDENCY)].flatMap(([, configuration = "", notation = ""]) =>
      gradleRequirements(configuration, notation),
    ),
    variables,
  };
};

export const parseGradleSettings: ManifestParser = (text) => {
  const script = withoutComments(text);
  const name = /\brootProject\.name\s*=\s*["']([^"']+)/.exec(script)?.[1];
  const included = [...script.matchAll(/\binclude\b[\s(]*((?:["'][^"'\n]*["'][\s,]*)+)/g)];
  return {
    requires: [],
    members: included.flatMap(([, list = ""]) => literalsIn(list)).map((path) => path.replaceAll(":", "/")),
    variables: new Map(name ? [[FOLDER_NAME_VARIABLE, name]] : []),
  };
};

export const parseGradleProperties: ManifestParser = (text) => {
  const lines = [...text.matchAll(/^[ \t]*([\w.-]+)[ \t]*[=:](.*)/gm)];
  // `GROUP` is where the common publishing plugins take the group from.
  const named = lines.map(([, name = "", value = ""]) => [name === "GROUP" ? "group" : name, value.trim()] as const);
  return { requires: [], variables: new Map(named) };
};

export const parseVersionCatalog: ManifestParser = (text) => {
  const toml = tableAt(Bun.TOML.parse(text));
  const entries = Object.entries(tableAt(toml.libraries)).map(([alias, spec]): [string, Requirement] => {
    const library = tableAt(spec);
    const [group = library.group, artifact = library.name, inline] = textOf(library.module ?? spec)?.split(":") ?? [];
    const shared = tableAt(toml.versions)[textOf(tableAt(library.version).ref) ?? ""];
    const version = textsOf([inline, library.version, shared])[0] ?? "";
    return [catalogKeyOf(alias), { name: `${group}:${artifact}`, version, kind: "runtime" }];
  });
  return { requires: [], catalog: new Map(entries) };
};
