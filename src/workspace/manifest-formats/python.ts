import { fileNameOf } from "../../base/paths.ts";
import {
  type Fields,
  identityOf,
  itemsOf,
  literalsIn,
  type Manifest,
  type ManifestParser,
  type Requirement,
  type RequirementKind,
  tableAt,
  textOf,
  textsOf,
  withoutHashComments,
} from "./manifest.ts";

const DEV_GROUP = /(?:^|[^a-z])(?:dev|develop|development|tests?|testing|docs?|lint|typing|ci)(?:[^a-z]|$)/i;
const PRIVATE_CLASSIFIER = "Private ::";

/** The form in which package names are compared, by PEP 503. */
const normalized = (name: string): string => name.replace(/[-_.]+/g, "-").toLowerCase();

/** The folder in a path or a file URL. PDM and Hatch have a placeholder for the project's folder. */
function folderIn(location: string): string | undefined {
  const local = location.replace(/^(?:file:\/\/\/?\$\{PROJECT_ROOT\}|(?:file:\/*)?\{root:uri\})/, ".");
  return /^(?:file:)?(\.[^\s[#]*)|^file:\/\/(\/[^\s[#]*)/.exec(local)?.slice(1).find(Boolean);
}

/** A PEP 508 specifier, or the path or URL that pip also accepts. */
function requirementsIn(specifier: string, kind: RequirementKind): Requirement[] {
  const text = specifier.replace(/^(?:-e|--editable)[\s=]+/, "").replace(/;.*|\s--\w.*/s, "");
  const egg = /[#&]egg=([\w.-]+)/.exec(text)?.[1];
  const path = folderIn(text);
  if (path) return [{ name: egg ?? "", version: path, kind, path }];
  if (/^[\w+]+:\/\//.test(text)) {
    // A revision follows the `@` after the path, and may hold slashes of its own.
    const repository =
      /^(?:git|hg|svn|bzr)\b[\w+]*:\/\/[^/]*\/(?:[^@#]*\/)?([\w.-]+?)(?:\.git)?\/?(?:[@#]|\s*$)|\/([\w.-]+)\.git\b/.exec(
        text,
      );
    const name = egg ?? repository?.[1] ?? repository?.[2];
    return name ? [{ name, version: text, kind, fromSource: true }] : [];
  }
  const [, name, rest = ""] = /^([a-z\d][\w.-]*)\s*(?:\[[^\]]*\]\s*)?([@(<>=!~].*)?$/is.exec(text.trim()) ?? [];
  if (!name) return [];
  const version = rest.replace(/^[@(]\s*|\)$/g, "");
  return [{ name, version, kind, fromSource: rest.startsWith("@"), path: folderIn(version) }];
}

function listed(specifiers: unknown, kind: RequirementKind): Requirement[] {
  return textsOf(specifiers).flatMap((specifier) => requirementsIn(specifier, kind));
}

/** The `name = version or table` form of Poetry, Pipenv and uv's sources. */
function tabled(table: unknown, kind: RequirementKind): Requirement[] {
  return Object.entries(tableAt(table))
    .filter(([name]) => name !== "python")
    .map(([name, spec]) => {
      const { version, path, git, workspace } = tableAt(itemsOf(spec)[0]);
      const asked = textsOf([spec, version, path, git])[0] ?? "";
      return { name, version: asked, kind, path: textOf(path), fromSource: Boolean(git ?? workspace) };
    });
}

const kindOfExtra = (extra: string): RequirementKind => (DEV_GROUP.test(extra) ? "dev" : "optional");

function standardRequirements(toml: Fields): Requirement[] {
  const project = tableAt(toml, "project");
  const uv = tableAt(toml, "tool", "uv");
  const sources = new Map(tabled(uv.sources, "runtime").map((source) => [normalized(source.name), source]));
  const groups = { ...tableAt(toml, "dependency-groups"), ...tableAt(toml, "tool", "pdm", "dev-dependencies") };
  return [
    ...listed(project.dependencies, "runtime"),
    ...Object.entries(tableAt(project, "optional-dependencies")).flatMap(([name, all]) =>
      listed(all, kindOfExtra(name)),
    ),
    ...listed([...Object.values(groups), uv["dev-dependencies"]].flat(), "dev"),
  ].map((requirement) => {
    const source = sources.get(normalized(requirement.name));
    return source ? { ...requirement, path: source.path, fromSource: source.fromSource } : requirement;
  });
}

function poetryRequirements(poetry: Fields): Requirement[] {
  return [
    ...tabled(poetry.dependencies, "runtime"),
    ...tabled(poetry["dev-dependencies"], "dev"),
    ...Object.entries(tableAt(poetry.group)).flatMap(([name, group]) =>
      tabled(tableAt(group).dependencies, name === "main" ? "runtime" : "dev"),
    ),
  ];
}

function rootsAt(folders: unknown[]): Manifest["sourceRoots"] {
  return textsOf(folders).map((folder) => ({ prefix: "", folder }));
}

function declaredFolders(tool: Fields): unknown[] {
  const wheelPackages = textsOf(tableAt(tool, "hatch", "build", "targets", "wheel").packages);
  return [
    tableAt(tool, "setuptools", "package-dir")[""],
    ...itemsOf(tableAt(tool, "setuptools", "packages", "find").where),
    ...itemsOf(tableAt(tool, "poetry").packages).map((entry) => tableAt(entry).from),
    ...wheelPackages.map((folder) => `${folder}/..`),
    tableAt(tool, "maturin")["python-source"],
    ...itemsOf(tableAt(tool, "pytest", "ini_options").pythonpath),
  ];
}

/** The modules in entry points such as `name = package.cli:main`. */
function modulesRunBy(entryPoints: string[]): string[] {
  return entryPoints.flatMap((entry) => /^(?:[\w.-]+\s*=\s*)?([\w.]+):[\w.]+$/.exec(entry)?.[1] ?? []);
}

export const parsePyproject: ManifestParser = (text) => {
  const toml = tableAt(Bun.TOML.parse(text));
  const poetry = tableAt(toml, "tool", "poetry");
  const project = { ...poetry, ...tableAt(toml, "project") };
  return {
    ...identityOf(project),
    isPrivate:
      poetry["package-mode"] === false ||
      textsOf(project.classifiers).some((classifier) => classifier.startsWith(PRIVATE_CLASSIFIER)),
    requires: [...standardRequirements(toml), ...poetryRequirements(poetry)],
    members: textsOf(tableAt(toml, "tool", "uv", "workspace").members),
    sourceRoots: rootsAt(declaredFolders(tableAt(toml, "tool"))),
    programs: modulesRunBy(textsOf(Object.values({ ...tableAt(project.scripts), ...tableAt(project["gui-scripts"]) }))),
  };
};

export const parsePipfile: ManifestParser = (text) => {
  const toml = tableAt(Bun.TOML.parse(text));
  return { requires: [...tabled(toml.packages, "runtime"), ...tabled(toml["dev-packages"], "dev")] };
};

export const parseRequirements: ManifestParser = (text, path) => {
  const lines = text.replaceAll("\\\n", " ").split("\n");
  const specifiers = lines.map((line) => line.replace(/(?:^|\s)#.*/, ""));
  return { requires: listed(specifiers, DEV_GROUP.test(fileNameOf(path)) ? "dev" : "runtime") };
};

/** The literal that starts a piece of code: a string, or brackets and all they hold. */
function leadingLiteral(code: string): string {
  let depth = 0;
  for (const { 0: token, index } of code.matchAll(/"[^"\n]*"|'[^'\n]*'|\S/g)) {
    if ("[({".includes(token)) depth++;
    else if ("])}".includes(token)) depth--;
    if (depth <= 0) return code.slice(0, index + token.length);
  }
  return "";
}

/** `setup.py` is a program and is never run: only literals, given directly or through one variable, are read. */
export const parseSetupPy: ManifestParser = (text) => {
  const code = withoutHashComments(text);
  const call = code.slice(Math.max(0, code.search(/(?<!def )\bsetup\s*\(/)));
  const after = (source: string, pattern: RegExp): string => source.split(pattern, 2)[1] ?? "";
  const argument = (name: string): string => {
    const value = after(call, new RegExp(`\\b${name}\\s*=\\s*`));
    const variable = /^(\w+)\s*[,)]/.exec(value)?.[1];
    return leadingLiteral(variable ? after(code, new RegExp(`^${variable}\\s*=\\s*`, "m")) : value);
  };
  const [name, version, description] = ["name", "version", "description"].map((key) => literalsIn(argument(key))[0]);
  const extras = argument("extras_require").replace(/(["'])[^"'\n]*\1\s*:/g, "");
  return {
    name,
    version,
    description,
    isPrivate: code.includes(PRIVATE_CLASSIFIER),
    requires: [
      ...listed(literalsIn(argument("install_requires")), "runtime"),
      ...listed(literalsIn(extras), "optional"),
      ...listed(literalsIn(argument("tests_require")), "dev"),
    ],
    sourceRoots: rootsAt([/(?:""|'')\s*:\s*["']([^"']+)/.exec(argument("package_dir"))?.[1]]),
    programs: modulesRunBy(literalsIn(argument("entry_points"))),
  };
};

/** The values of an INI file by `section.key`, one item for each of their lines. `Install-Requires` is `install_requires`. */
function iniValues(text: string): Map<string, string[]> {
  const values = new Map<string, string[]>();
  let section = "";
  let current: string[] = [];
  for (const line of text.split("\n").filter((line) => !/^\s*(?:[#;]|$)/.test(line))) {
    const [, header, key, value = line] = /^\[(.+)\]|^([\w.-]+)\s*[=:](.*)/.exec(line) ?? [];
    if (header) section = header;
    if (header || key) current = [];
    if (key) values.set(`${section}.${key.toLowerCase().replaceAll("-", "_")}`, current);
    current.push(...textsOf(value.replace(/\s#.*/, "")));
  }
  return values;
}

export const parseSetupCfg: ManifestParser = (text) => {
  const values = iniValues(text);
  const extras = [...values].filter(([key]) => key.startsWith("options.extras_require."));
  return {
    name: values.get("metadata.name")?.[0],
    version: values.get("metadata.version")?.find((version) => /^\d/.test(version)),
    description: values.get("metadata.description")?.[0],
    requires: [
      ...listed(values.get("options.install_requires"), "runtime"),
      ...extras.flatMap(([key, specifiers]) => listed(specifiers, kindOfExtra(key))),
    ],
    sourceRoots: rootsAt((values.get("options.package_dir") ?? []).map((line) => /^=(.*)/.exec(line)?.[1])),
    programs: modulesRunBy(values.get("options.entry_points.console_scripts") ?? []),
  };
};
