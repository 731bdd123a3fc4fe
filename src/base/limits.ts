const KIB = 1024;
const MIB = 1024 * KIB;

/** Every limit that the config's `limits` can change. The table in the docs is generated from this one. */
export const LIMITS = {
  request_bytes: { value: 16 * MIB, about: "Largest MCP message." },
  request_ms: { value: 30_000, about: "Time allowed for the body of a request to `mcp --http` to arrive." },
  pattern_chars: { value: 8000, about: "Longest regex of a search." },
  query_chars: { value: 4000, about: "Longest question to `query`, or task of `brief`." },
  stack_trace_chars: { value: 100_000, about: "The same, when it holds a stack trace." },
  call_ms: {
    value: 20_000,
    about: "A call answers within this time. At nine tenths of it, it stops with what it has and says so in `partial`.",
  },
  concurrent_calls: { value: 64, about: "Most tool calls under way at once; one more is refused." },
  selection_ms: { value: 30 * 60_000, about: 'How long a project stays readable under `access: "select"`.' },
  shutdown_ms: { value: 5000, about: "How long calls under way may run on once a server is told to stop." },
  listing_tokens: { value: 10_000, about: "Where a workspace listing is cut and gains `next_cursor`." },
  search_body_tokens: {
    value: 1500,
    about: "Tokens of source that a search with `body` adds, before the body that passes them.",
  },
  search_body_lines: { value: 90, about: "Longest definition that a search with `body` shows whole." },
  search_tokens: { value: 22_000, about: "Where a search is cut, whatever its `limit`." },
  search_lines: {
    value: 5000,
    about: "Most matching lines that a search in the `text` format counts and pages through.",
  },
  file_hits: { value: 1_000_000, about: "Most matching lines that a search counts in one file." },
  reply_tokens: { value: 2000, about: "Where any other list is cut, unless the call gives `limit` or `max_tokens`." },
  line_chars: { value: 300, about: "Where a line that `search` shows is cut, around its match." },
  read_bytes: { value: 256 * MIB, about: "Largest file that is read or shown." },
  explorer_file_bytes: { value: 16 * MIB, about: "Largest file that the web explorer opens." },
  metadata_bytes: { value: 4 * MIB, about: "Largest manifest, ignore file, attributes file or git config." },
  git_object_bytes: { value: 128 * MIB, about: "Largest git object, once inflated." },
  git_delta_depth: { value: 10_000, about: "Longest chain of deltas in a git pack." },
  git_cache_bytes: { value: 32 * MIB, about: "Memory kept for recently read git objects." },
  commit_graph_bytes: {
    value: 128 * MIB,
    about: "Largest commit-graph file that is used; without it, logs are slower.",
  },
  log_count_commits: { value: 100, about: "How many commits a log walks past its page, to count its `total`." },
  log_gist_rows: {
    value: 3,
    about: "Most commits of a searched log whose MCP text adds their messages and changed lines.",
  },
  log_release_rows: { value: 20, about: "Most rows of a searched log for which the first releases are named." },
  log_text_count_commits: { value: 10, about: "The same for MCP text, which shows a count only if it is whole." },
  api_files: { value: 2000, about: "Most changed source files whose definitions `git api` compares." },
  api_names: { value: 50, about: "Most removed or changed names whose users `git api` seeks in other projects." },
  hunk_files: { value: 20, about: "Most files on one page of a diff whose hunks are named after their definitions." },
  diff_file_bytes: { value: 8 * MIB, about: "Largest file that is diffed or blamed line by line." },
  diff_files: { value: 500_000, about: "Most changed files in one diff or status." },
  parse_bytes: { value: 2 * MIB, about: "Largest file that is parsed and indexed; larger ones stay searchable." },
  parse_ms: { value: 5000, about: "Time allowed for parsing one file." },
  index_wait_ms: {
    value: 3000,
    about:
      "How long a call waits for the index before it answers with what it has. `trace`, `deps` and `impact` wait twice as long.",
  },
  index_workers: {
    value: 4,
    about: "Most threads that parse files, or check them; never more than the machine has cores.",
  },
  index_memory_bytes: { value: 64 * MIB, about: "Memory kept for the indexes of recently used projects." },
  trace_rows: { value: 5000, about: "Once a trace has this many lines, it follows no more of them." },
  chain_depth: { value: 10, about: "Most calls in a chain that `trace` finds with `to`." },
  mention_lines: { value: 2000, about: "Most lines holding a word that `trace`, or an exact `query`, looks at." },
  impact_files: { value: 60, about: "Most changed files whose callers `impact` follows; past that, only importers." },
  deployment_files: {
    value: 5000,
    about: "Most compose files and manifests of a project that `endpoints` matches to services.",
  },
  query_files: { value: 20_000, about: "Most files that `query` ranks; among more, it ranks a shortlist." },
  service_ms: { value: 8000, about: "How long Milvus may take over a request, and an endpoint over a query." },
  co_change_commits: { value: 500, about: "Newest commits in which `impact` looks for files that change together." },
  idle_ms: { value: 30_000, about: "Idle time after which workers, grammars and databases are released." },
  watches: {
    value: 200_000,
    about: "Most folders that a server watches; never over a quarter of the user's inotify watches.",
  },
  watch_idle_ms: { value: 15 * 60_000, about: "Idle time after which a project's watches are released." },
  sweep_ms: { value: 15_000, about: "Pause between background checks for the changes that inotify cannot see." },
  gram_file_bytes: { value: 4 * MIB, about: "Largest file in the text index; larger ones are always searched." },
  gram_memory_bytes: { value: 160 * MIB, about: "Memory kept for the text indexes of recently searched projects." },
  note_bytes: { value: 256 * KIB, about: "Largest memory section or handoff that can be saved." },
  note_tokens: { value: 22_000, about: "Where one note that is read is cut and gains `next_cursor`." },
  report_bytes: { value: 64 * MIB, about: "Largest coverage or lint report." },
  report_depth: { value: 4, about: "Levels of output folders in which such reports are looked for." },
  todo_lines: { value: 5000, about: "Most tagged lines that the `todos` topic reads." },
  activity_commits: { value: 5000, about: "Most commits that the `activity` topic reads." },
  library_source_bytes: { value: 64 * MIB, about: "Most source of installed libraries that the `unused` topic reads." },
  linter_ms: { value: 120_000, about: "Time allowed for each linter that `insight --run-linter` runs." },
  cache_bytes: { value: 2048 * MIB, about: "Size of all indexes, past which the least recently used are removed." },
} as const satisfies Record<string, { value: number; about: string }>;

export type Limits = Record<keyof typeof LIMITS, number>;

export const DEFAULT_LIMITS = Object.fromEntries(
  Object.entries(LIMITS).map(([name, { value }]) => [name, value]),
) as Limits;

/** A timer fires at once when its delay passes 2^31 ms, and some waits are twice their limit. */
const LONGEST_TIMER_MS = 1_000_000_000;

/** The defaults under the config's values. A time too long for a timer becomes the longest there is, over 11 days. */
export function limitsWith(chosen: Record<string, number>): Limits {
  const isTimer = (name: string): boolean => name.endsWith("_ms") && name !== "selection_ms";
  const usable = Object.entries(chosen).map(([name, value]) => [
    name,
    isTimer(name) ? Math.min(value, LONGEST_TIMER_MS) : value,
  ]);
  return { ...DEFAULT_LIMITS, ...Object.fromEntries(usable) };
}
