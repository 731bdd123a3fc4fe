import { posix } from "node:path";
import { foldersUpFrom, pathFrom } from "../../base/folders.ts";
import { folderOf } from "../../base/paths.ts";
import { counted } from "../../base/text.ts";
import { tally } from "../section.ts";
import type { Subject } from "../subject.ts";
import type { Report } from "./finder.ts";

/** A way to turn a report's paths into the project's: take `strip` from their start, and put them in `folder`. */
type PathMapping = [strip: string, folder: string];

/** How many paths are sampled to find candidate mappings, because trying every mapping on every path is quadratic. */
const SAMPLED_PATHS = 200;

function mapPath(path: string, [strip, folder]: PathMapping): string | undefined {
  return path.startsWith(strip) ? pathFrom(folder, path.slice(strip.length)) : undefined;
}

/**
 * A report names files from where its tool ran: by absolute paths, perhaps of another machine, by Go's import paths,
 * or from a source root. The mapping that fits most paths is taken for all, so that a dependency's `index.js` is not
 * taken for the project's.
 */
async function bestMapping(subject: Subject, paths: string[], reportFolder: string): Promise<PathMapping | undefined> {
  const layout = await subject.layout();
  const near = foldersUpFrom(reportFolder);
  const step = Math.ceil(paths.length / SAMPLED_PATHS);
  const mappings = paths
    .filter((path, at) => at % step === 0 && !/\/(?:node_modules|site-packages)\//.test(`/${path}`))
    .flatMap((path) =>
      layout.endingIn(posix.basename(path)).flatMap((file): PathMapping[] => {
        const [theirs, ours] = [path.split("/"), file.split("/")];
        const found: PathMapping[] = [];
        while (ours.length > 0 && theirs.at(-1) === ours.at(-1)) {
          theirs.pop();
          ours.pop();
          const mapping: PathMapping = [theirs.map((segment) => `${segment}/`).join(""), ours.join("/")];
          // A path that differs at both ends is another file, unless the report lies in the folder that it lacks.
          if (mapping[0] === "" || near.includes(mapping[1])) found.push(mapping);
        }
        return found;
      }),
    );
  // Between mappings that fit as many paths, the one into the report's own folder, or the nearest above it, is likelier.
  const distance = ([, folder]: PathMapping): number => (near.includes(folder) ? near.indexOf(folder) : near.length);
  const [best] = tally(
    mappings.sort((a, b) => distance(a) - distance(b)),
    (mapping) => JSON.stringify(mapping),
  );
  return best && JSON.parse(best[0]);
}

/** A report's entries under the project's own paths. Those about any other file are left out, and counted. */
export async function placeEntries<Entry extends { file: string }>(
  subject: Subject,
  report: Report<Entry>,
): Promise<Entry[]> {
  const { job, project, allFiles } = subject;
  const plain = (path: string): string => posix.normalize(path.replaceAll("\\", "/"));
  const own = `${plain(project.path)}/`;
  const paths = [...new Set(report.entries.map(({ file }) => plain(file)))];
  const mapping = await bestMapping(
    subject,
    paths.filter((path) => !path.startsWith(own)),
    folderOf(report.source),
  );
  const places = new Map(
    paths.map((path) => {
      const options = path.startsWith(own) ? [path.slice(own.length)] : [mapping && mapPath(path, mapping), path];
      return [path, options.find((option) => option !== undefined && allFiles.has(option))];
    }),
  );
  const unlisted = paths.filter((path) => !places.get(path)).length;
  if (unlisted > 0)
    job.omit(`${report.source} names ${counted(unlisted, "file")} that ${project.label} does not list; left out.`);
  return report.entries.flatMap((entry) => {
    const file = places.get(plain(entry.file));
    return file ? [{ ...entry, file }] : [];
  });
}
