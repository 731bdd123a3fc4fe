import type { Job } from "../../base/job.ts";
import { counted } from "../../base/text.ts";
import type { RequirementKind } from "../../workspace/manifest-formats/manifest.ts";
import type { Project } from "../../workspace/project.ts";
import type { PackageLink, ProjectGraph } from "../packages/project-graph.ts";
import type { DependencyRow } from "./row.ts";

const BY_NEED: RequirementKind[] = ["runtime", "peer", "optional", "indirect", "dev"];
const MAX_VERSIONS = 8;

/** As in `requires werkzeug >=3.1`, with what differs between the package and the project that holds it. */
export function describeRequirement({ requirement: { version, kind }, to }: PackageLink): string {
  const name = to.name ?? to.project.label;
  const remarks = [
    kind === "runtime" ? "" : kind,
    name.toLowerCase() === to.project.label.toLowerCase() ? "" : `in ${to.project.label}`,
    to.version ? `checked out at ${to.version}` : "",
  ].filter(Boolean);
  return [`requires ${name}`, version, remarks.length > 0 ? `(${remarks.join(", ")})` : ""].filter(Boolean).join(" ");
}

/** The links that lead away from a project, or towards it, each with its distance. */
export function linksAround(
  graph: ProjectGraph,
  start: Project,
  direction: "dependencies" | "dependents",
  maxDepth: number,
): { link: PackageLink; depth: number }[] {
  const depths = new Map([[start.path, { project: start, depth: 0 }]]);
  const found: { link: PackageLink; depth: number }[] = [];
  for (const { project, depth } of depths.values()) {
    if (depth === maxDepth) break;
    for (const link of direction === "dependencies" ? graph.linksFrom(project) : graph.linksTo(project)) {
      found.push({ link, depth: depth + 1 });
      const next = (direction === "dependencies" ? link.to : link.from).project;
      // What a project needs only for its own development does not pass on to those that require it.
      if (link.requirement.kind !== "dev") depths.getOrInsert(next.path, { project: next, depth: depth + 1 });
    }
  }
  return found.filter(
    ({ link, depth }) => direction === "dependents" || depth === 1 || link.requirement.kind !== "dev",
  );
}

const need = ({ requirement }: PackageLink): number => BY_NEED.indexOf(requirement.kind);

/** Runtime requirements first, development ones last. */
export function mostNeeded(links: readonly PackageLink[]): PackageLink[] {
  return links.toSorted((a, b) => need(a) - need(b));
}

/** As in `; 3 more manifests: 1.0 or 1.2`. */
function otherRequests(first: PackageLink, rest: PackageLink[]): string {
  const others = rest.filter(({ from }) => from.file !== first.from.file);
  if (others.length === 0) return "";
  const versions = [...new Set(others.map(({ requirement }) => requirement.version || "any"))];
  const shown = versions.slice(0, MAX_VERSIONS).join(" or ") + (versions.length > MAX_VERSIONS ? " or others" : "");
  return `; ${counted(new Set(others.map(({ from }) => from.file)).size, "more manifest")}: ${shown}`;
}

/** One row for each project and package that it requires. It names the manifest that needs the package most. */
export function projectRows(
  job: Job,
  graph: ProjectGraph,
  project: Project | undefined,
  depth: number,
): DependencyRow[] {
  for (const { projects, sentence } of graph.doubts) {
    if (!project || projects.some(({ path }) => path === project.path)) job.omit(sentence);
  }
  const links = project
    ? [...linksAround(graph, project, "dependencies", depth), ...linksAround(graph, project, "dependents", depth)]
    : graph.links.map((link) => ({ link, depth: 1 }));
  const alike = Map.groupBy(links, ({ link: { from, to } }) =>
    [from.project.path, to.project.path, to.name].join("\0"),
  );
  return [...alike.values()].flatMap((same) => {
    const [first, ...rest] = same.sort((a, b) => need(a.link) - need(b.link));
    if (!first) return [];
    const { from, to, requirement } = first.link;
    const name = to.name === to.project.label ? "" : (to.name ?? "");
    return {
      file: { project: from.project, path: from.file },
      depth: first.depth,
      via:
        describeRequirement(first.link) +
        otherRequests(
          first.link,
          rest.map(({ link }) => link),
        ),
      arrow: {
        from: from.project.label,
        to: to.project.label,
        label: `${name} ${requirement.version}`.trim(),
        isDashed: requirement.kind === "dev",
      },
    };
  });
}
