// How `deps` and `impact` render their rows.

export interface LinkRow {
  project: string;
  /** With the project, printed once for a run of rows that share both. */
  group: string;
  file: string;
  detail: string;
  /** The path at the other end of the link, when that is the file which the call is about. */
  subject?: string;
}

/** Most rows would repeat the path that the call is about, so they say "it", or give a line in it alone. */
export function renderLinkRows(rows: LinkRow[]): string[] {
  const headings = rows.map(({ project, group }) => `# ${project}${group}`);
  return rows.flatMap(({ file, detail, subject }, index) => {
    const mention = subject && new RegExp(`(?<=^| )(?:[^ :]+:)?${RegExp.escape(subject)}(?::(\\d+))?(?=$|[ ,])`);
    const shown = mention ? detail.replace(mention, (_, line) => (line ? `line ${line}` : "it")) : detail;
    return [
      ...(headings[index] === headings[index - 1] ? [] : [headings[index] as string]),
      shown ? `${file} | ${shown}` : file,
    ];
  });
}
