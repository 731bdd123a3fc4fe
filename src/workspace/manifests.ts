import { readdirSync } from "node:fs";
import { reasonOf } from "../base/errors.ts";
import type { Job } from "../base/job.ts";
import { compareCodePoints } from "../base/text.ts";
import type { Gate } from "./gate.ts";
import { manifestFormatOf } from "./manifest-formats/index.ts";
import type { Project } from "./project.ts";

/** Top-level files that say what a project is built with. */
const STACKS: readonly [RegExp, string][] = [
  [/^package\.json$/, "Node.js"],
  [/^tsconfig\.json$/, "TypeScript"],
  [/^Cargo\.toml$/, "Rust"],
  [/^go\.mod$/, "Go"],
  [/^(pyproject\.toml|requirements\.txt|setup\.py|Pipfile)$/, "Python"],
  [/^pom\.xml$/, "Java"],
  [/^build\.gradle(\.kts)?$/, "Gradle"],
  [/^(Dockerfile|(docker-)?compose\.ya?ml)$/, "Docker"],
  [/^CMakeLists\.txt$/, "C/C++"],
  [/\.(slnx?|[cf]sproj|vbproj)$/, ".NET"],
  [/^Gemfile$|\.gemspec$/, "Ruby"],
  [/^composer\.json$/, "PHP"],
  [/^Package\.swift$/, "Swift"],
  [/^mix\.exs$/, "Elixir"],
  [/^pubspec\.yaml$/, "Dart"],
  [/^build\.sbt$/, "Scala"],
  [/^build\.zig$/, "Zig"],
  [/\.tf$/, "Terraform"],
  [/^ProjectSettings\/ProjectVersion\.txt$/, "Unity"],
];

/** Unity keeps no manifest at the top. */
const UNITY_MARKER = "ProjectSettings/ProjectVersion.txt";

function stackOfFile(file: string): string | undefined {
  return STACKS.find(([pattern]) => pattern.test(file))?.[1];
}

export function stackOf(keyFiles: readonly string[]): string[] {
  return [...new Set(keyFiles.flatMap((file) => stackOfFile(file) ?? []))];
}

/** The files at a project's top that the gate lets through, sorted. */
function topFiles(job: Job, gate: Gate, project: Project, wanted: (name: string) => boolean): string[] {
  try {
    return [...readdirSync(project.path), UNITY_MARKER]
      .filter((name) => wanted(name) && gate.holdsFile(project, name))
      .sort(compareCodePoints);
  } catch (error) {
    job.omit(`${project.label}: its folder could not be read (${reasonOf(error)}).`);
    return [];
  }
}

export function keyFilesOf(job: Job, gate: Gate, project: Project): string[] {
  return topFiles(job, gate, project, (name) => stackOfFile(name) !== undefined);
}

/** The README that a code host would show: Markdown before other kinds, and never a translation before either. */
export function readmeOf(job: Job, gate: Gate, project: Project): string | undefined {
  const readmes = topFiles(job, gate, project, (name) => /^readme(\.[a-z]+)?$/i.test(name));
  return readmes.find((name) => /\.(md|markdown)$/i.test(name)) ?? readmes[0];
}

/** The package name and description in each of a project's manifests. */
export function identitiesOf(job: Job, gate: Gate, project: Project): { name: string; description: string }[] {
  return topFiles(job, gate, project, (name) => manifestFormatOf(name) !== undefined).flatMap((file) => {
    try {
      const text = gate.readText(project, file, job.limits.metadata_bytes);
      const { name = "", description = "" } = manifestFormatOf(file)?.parse(text, file) ?? {};
      // A Maven name is `group:artifact`, and any name may hold a variable that another file defines.
      return [{ name: name.replace(/^.*:|\$\{.*?\}/g, ""), description }];
    } catch {
      job.omit(`${project.label}: ${file} could not be parsed, so its name and description were not matched.`);
      return [];
    }
  });
}
