import type { Repository } from "../repository.ts";

function mapThroughRefspec(refspec: string, name: string): string | undefined {
  const [source = "", destination] = refspec.replace(/^\+/, "").split(":");
  const [prefix = "", suffix] = source.split("*");
  if (suffix === undefined) return source === name ? destination : undefined;
  if (!name.startsWith(prefix) || !name.slice(prefix.length).endsWith(suffix)) return undefined;
  return destination?.replace("*", () => name.slice(prefix.length, name.length - suffix.length));
}

/** The full name of the local ref that tracks a branch's upstream, whether or not it exists. */
export function upstreamOf({ config }: Repository, branch: string): string | undefined {
  const remote = config.text(`branch.${branch}.remote`);
  const [merge] = config.all(`branch.${branch}.merge`);
  if (!remote || !merge) return undefined;
  if (remote === ".") return merge.startsWith("refs/") ? merge : `refs/heads/${merge}`;
  return config
    .all(`remote.${remote}.fetch`)
    .map((refspec) => mapThroughRefspec(refspec, merge))
    .find(Boolean);
}
