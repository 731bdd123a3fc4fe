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
  const { boms = [], managed = [] } = Object.groupBy(dependenciesIn(pom.dependencyManagement), (dependency) =>
    xmlText(tableAt(dependency).scope) === "import" ? "boms" : "managed",
  );
  return {
    name: artifact && `${group}:${artifact}`,
    version,
    description: xmlText(pom.description),
    requires: [...itemsOf(pom.parent), ...boms, ...sections.flatMap(dependenciesIn)].map(mavenRequirement),
    members: sections.flatMap((section) => textsOf(tableAt(section, "modules").module)),
    catalog: new Map(managed.map(mavenRequirement).map((requirement) => [requirement.name, requirement])),
    parent: pom.parent
      ? {
          name: mavenRequirement(parent).name,
          folder: (xmlText(parent.relativePath) ?? "..").replace(/\/?[^/]*\.xml$/, ""),
        }
      : undefined,
    boms: boms.map((bom) => mavenRequirement(bom).name),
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

const APPLIED_PLUGIN = /\b(?:id|plugin)\s*[(:=]?\s*["']([\w.-]+)["']|^\s*`([\w.-]+)`/gm;

/** Gradle reads `-`, `_` and `.` in a catalog's alias alike. */
const catalogKeyOf = (alias: string): string => `libs.${alias.replace(/[-_]/g, ".")}`;

function gradleRequirements(configuration: string, notation: string): Requirement[] {
  const kind = /test/i.test(configuration) ? "dev" : "runtime";
  const alias = /\blibs((?:\.\w+\b(?!\s*\())+)/.exec(notation)?.[1]?.slice(1); // Up to a call, as in `libs.okio.get()`.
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
    plugins: [...script.matchAll(APPLIED_PLUGIN)].map(([, id, accessor]) => id ?? accessor ?? ""),
    pluginFolders: /\b(?:kotlin-dsl|groovy-gradle-plugin)\b/.test(script) ? ["src/main/kotlin"] : undefined,
  };
};

/** A precompiled script plugin, whose id is its file's name. It publishes nothing, but sets values for those that apply it. */
export const parseConventionPlugin: ManifestParser = (text, path) => {
  const { requires, variables, plugins } = parseGradleBuild(text, path);
  return { requires, variables, plugins, pluginId: /([^/]+)\.gradle(?:\.kts)?$/.exec(path)?.[1] };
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
  const bundles = Object.entries(tableAt(toml.bundles)).map(([name, aliases]): [string, string[]] => [
    catalogKeyOf(`bundles.${name}`),
    textsOf(aliases).map(catalogKeyOf),
  ]);
  return { requires: [], catalog: new Map(entries), bundles: new Map(bundles) };
};
