import { posix } from "node:path";
import { foldersUpFrom, pathFrom } from "../../base/folders.ts";
import { folderOf } from "../../base/paths.ts";
import { counted } from "../../base/text.ts";
import { tally } from "../section.ts";
import type { Subject } from "../subject.ts";
import type { Report } from "./finder.ts";

/** A way to turn a report's paths into the project's: take `strip` from their start, and put them in `folder`. */
type Move = [strip: string, folder: string];

/** Trying every move on every path is quadratic, and some paths are enough to find the moves. */
const SAMPLED_PATHS = 200;

function moved(path: string, [strip, folder]: Move): string | undefined {
  return path.startsWith(strip) ? pathFrom(folder, path.slice(strip.length)) : undefined;
}

/**
 * A report names files from where its tool ran: by absolute paths, perhaps of another machine, by Go's import paths,
 * or from a source root. The move that fits most paths is taken for all, so that a dependency's `index.js` is not
 * taken for the project's.
 */
async function bestMove(subject: Subject, paths: string[], reportFolder: string): Promise<Move | undefined> {
  const layout = await subject.layout();
  const near = foldersUpFrom(reportFolder);
  const step = Math.ceil(paths.length / SAMPLED_PATHS);
  const moves = paths
    .filter((path, at) => at % step === 0 && !/\/(?:node_modules|site-packages)\//.test(`/${path}`))
    .flatMap((path) =>
      layout.endingIn(posix.basename(path)).flatMap((file): Move[] => {
        const [theirs, ours] = [path.split("/"), file.split("/")];
        const found: Move[] = [];
        while (ours.length > 0 && theirs.at(-1) === ours.at(-1)) {
          theirs.pop();
          ours.pop();
          const move: Move = [theirs.map((segment) => `${segment}/`).join(""), ours.join("/")];
          // A path that differs at both ends is another file, unless the report lies in the folder that it lacks.
          if (move[0] === "" || near.includes(move[1])) found.push(move);
        }
        return found;
      }),
    );
  // Between moves that fit as many paths, the one into the report's own folder, or the nearest above it, is likelier.
  const distance = ([, folder]: Move): number => (near.includes(folder) ? near.indexOf(folder) : near.length);
  const [best] = tally(
    moves.sort((a, b) => distance(a) - distance(b)),
    (move) => JSON.stringify(move),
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
  const move = await bestMove(
    subject,
    paths.filter((path) => !path.startsWith(own)),
    folderOf(report.source),
  );
  const places = new Map(
    paths.map((path) => {
      const options = path.startsWith(own) ? [path.slice(own.length)] : [move && moved(path, move), path];
      return [path, options.find((option) => option !== undefined && allFiles.has(option))];
    }),
  );
  const strays = paths.filter((path) => !places.get(path)).length;
  if (strays > 0)
    job.omit(`${report.source} names ${counted(strays, "file")} that ${project.label} does not list; left out.`);
  return report.entries.flatMap((entry) => {
    const file = places.get(plain(entry.file));
    return file ? [{ ...entry, file }] : [];
  });
}
