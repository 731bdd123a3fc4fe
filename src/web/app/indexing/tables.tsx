import type { Table } from "../api/client.ts";
import { grouped, printable } from "../format.ts";
import { fileHref, hrefOf } from "../route.ts";
import { useExplorer } from "../session.ts";
import { SectionTitle } from "../ui/controls.tsx";
import { Grid } from "../ui/grid.tsx";

export interface ProjectRow {
  project: string;
  state: string;
  files: number;
  indexed: number;
  changed: number;
  skipped: number;
  secret_files: number;
  definitions: number;
  index_bytes: number;
}

const COUNTS = { changed: "Changed", skipped: "Skipped", secret_files: "Secret", definitions: "Definitions" } as const;
const TONES: Record<string, string> = { current: "good", behind: "warning", indexing: "busy" };

export function ProjectTable({ rows }: { rows: ProjectRow[] }) {
  const { projectCalled } = useExplorer();
  return (
    <Grid title="Projects" head={["Project", "State", "Files indexed", ...Object.values(COUNTS), "On disk"]}>
      {rows.map((row) => (
        <tr key={row.project}>
          <td>
            <a href={hrefOf({ view: "index", project: projectCalled(row.project) })}>{printable(row.project)}</a>
          </td>
          <td>
            <span class={`tag ${TONES[row.state] ?? ""}`}>{row.state}</span>
          </td>
          <td>
            <label class="weighing">
              <progress class="wide-only" max={row.files || 1} value={row.indexed} />
              {grouped(row.indexed)} of {grouped(row.files)}
            </label>
          </td>
          {(Object.keys(COUNTS) as (keyof typeof COUNTS)[]).map((field) => (
            <td key={field}>{grouped(row[field])}</td>
          ))}
          <td>{(row.index_bytes / 1e6).toFixed(1)} MB</td>
        </tr>
      ))}
    </Grid>
  );
}

export function FileTable({ title, none, table: { fields, rows } }: { title: string; none: string; table: Table }) {
  const { projectCalled } = useExplorer();
  return (
    <div>
      <SectionTitle title={title}>{rows.length === 0 && <span class="muted">{none}</span>}</SectionTitle>
      {rows.length > 0 && (
        <Grid title={title} head={fields}>
          {(rows as [string, string, string][]).map(([label, file, why]) => {
            const project = projectCalled(label);
            return (
              <tr key={`${label}/${file}`}>
                <td>{printable(label)}</td>
                <td class="path">
                  <a href={project && why !== "deleted" ? fileHref(project, file) : undefined}>{printable(file)}</a>
                </td>
                <td>{why}</td>
              </tr>
            );
          })}
        </Grid>
      )}
    </div>
  );
}

export function PlainTable({ title, table: { fields, rows } }: { title: string; table: Table }) {
  return (
    <div>
      <SectionTitle title={title} />
      <Grid title={title} head={fields}>
        {rows.map((row) => (
          <tr key={String(row[0])}>
            {row.map((cell, at) => (
              <td key={fields[at]}>{printable(String(cell))}</td>
            ))}
          </tr>
        ))}
      </Grid>
    </div>
  );
}
