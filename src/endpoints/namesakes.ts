// Many systems have a `cart`. This picks the one that a deployment means, where several projects have the name.
import { wordHashes } from "../index/words.ts";
import type { Run } from "./deployments.ts";
import { COMMON_NAME } from "./requests.ts";
import { plain } from "./services.ts";
import type { Site } from "./site.ts";

/** By a project's path, its sites. */
export type SitesByProject = ReadonlyMap<string, readonly Site[]>;

const hasImage = ({ service }: Run): boolean =>
  service.paths.some((path) => /(?:Docker|Container)file[^/]*$/.test(path));

/** How many words of what a service is given, and of the names of what runs beside it, occur in its files. */
function wordsKnownTo({ deployer, service: { index, paths }, variables }: Run): number {
  const texts = [...variables.flat(), ...deployer.workloads.flatMap(({ names }) => names)];
  const words = [...new Set(texts.flatMap((text) => text.split(/\W+|__/)))].filter(Boolean).map(wordHashes);
  const contents = paths.flatMap((path) => index.contentOf(path) ?? []).filter(({ summary }) => !summary.skipped);
  return words.filter((word) => contents.some((content) => content.mayMention(word))).length;
}

function bestBy(runs: Run[], scoreOf: (run: Run) => number): Run[] {
  if (runs.length === 1) return runs;
  const scores = runs.map(scoreOf);
  const best = Math.max(...scores);
  return runs.filter((_, at) => scores[at] === best);
}

/**
 * Of one deployment's runs. The service that talks with its other services is meant, else one with a Dockerfile, else the
 * one that knows its words best. Namesakes that none of this tells apart all stay.
 */
export function withoutNamesakes(runs: Run[], sites: SitesByProject | undefined): Run[] {
  const groups = [...Map.groupBy(runs, ({ service }) => plain(service.name)).values()];
  if (groups.length === runs.length) return runs;
  const endsOf = ({ service }: Run): Site[] =>
    (sites?.get(service.index.project.path) ?? []).filter(
      (site) =>
        site.service === service.name &&
        !site.isTest &&
        site.kind !== "env" &&
        site.name !== "" &&
        !COMMON_NAME.test(site.name),
    );
  const byEndpoints = (undecided: Run[][]): Run[][] => {
    const certain = undecided.flatMap((group) => (group.length === 1 ? group.flatMap(endsOf) : []));
    const ends = new Set(certain.map(({ role, name }) => `${role} ${name}`));
    const meets = ({ role, name }: Site): boolean => ends.has(`${role === "server" ? "client" : "server"} ${name}`);
    const left = undecided.map((group) =>
      bestBy(
        group,
        (run) =>
          new Set(
            endsOf(run)
              .filter(meets)
              .map(({ name }) => name),
          ).size,
      ),
    );
    // A service that was just decided may decide its callers.
    return left.flat().length < undecided.flat().length ? byEndpoints(left) : left;
  };
  return byEndpoints(groups).flatMap((group) =>
    bestBy(
      bestBy(group, (run) => Number(hasImage(run))),
      wordsKnownTo,
    ),
  );
}
