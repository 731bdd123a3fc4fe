// What `access: "aliases"` and `"select"` show: the aliases, under their names, and no path of the machine.
import { homedir } from "node:os";
import { tryLstat } from "../base/files.ts";
import { isWithin, resolveLinks } from "../base/paths.ts";
import { compareCodePoints } from "../base/text.ts";
import type { Config } from "./config.ts";
import { vcsAt } from "./discovery.ts";
import { type Project, projectAt, ROOT_GROUP } from "./project.ts";

export class ExposedProjects {
  private last: Project[] = [];

  constructor(private readonly config: Config) {}

  /** One project for each alias that leads to a folder. The list keeps its identity while nothing changes. */
  current(): Project[] {
    const projects = [...this.config.aliases]
      .sort(([a], [b]) => compareCodePoints(a.toLowerCase(), b.toLowerCase()))
      .flatMap(([name, target]): Project[] => {
        const path = resolveLinks(target);
        const root = this.config.roots.find((root) => isWithin(root.path, path));
        if (!root || !tryLstat(path)?.isDirectory()) return [];
        const project = { ...projectAt({ root, path, vcs: vcsAt(path) }, name), name, group: ROOT_GROUP };
        return root.excludes(project.pathInRoot) ? [] : [project];
      });
    const signature = (list: Project[]): string => list.map(({ path, vcs }) => `${path} ${vcs}`).join("\n");
    if (signature(projects) !== signature(this.last)) this.last = projects;
    return this.last;
  }
}

/** Rewrites the machine's paths in a message: a project's to its alias, and our own folders' to a word. */
export function pathHider(config: Config): (text: string) => string {
  const names = new Map([
    [homedir(), "<home>"],
    ...config.roots.map(({ path }) => [path, "<root>"] as const),
    [config.file, "<config>"],
    [config.cacheDir, "<cache>"],
    [config.dataDir, "<data>"],
    [process.execPath, "<executable>"],
    ...[...config.aliases].flatMap(([alias, path]) => [[path, alias] as const, [resolveLinks(path), alias] as const]),
  ]);
  const longestFirst = [...names.keys()].filter((path) => path.length > 1).sort((a, b) => b.length - a.length);
  const anyPath = new RegExp(
    `(?<![\\w.-])(?:${longestFirst.map((path) => RegExp.escape(path)).join("|")})(?![\\w-])`,
    "g",
  );
  return (text) => text.replace(anyPath, (path) => names.get(path) as string);
}
