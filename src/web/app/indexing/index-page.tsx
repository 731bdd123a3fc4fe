import { RefreshCw } from "lucide-preact";
import type { ProjectEntry } from "../../protocol.ts";
import { call, PAGE_ROWS, type Reply, recordsOf, type Table } from "../api/client.ts";
import { pause, useLoad } from "../api/use-load.ts";
import { amount, messageOf, printable } from "../format.ts";
import { hrefOf } from "../route.ts";
import { useExplorer } from "../session.ts";
import { Omissions, WhenLoaded } from "../ui/states.tsx";
import { FileTable, PlainTable, type ProjectRow, ProjectTable } from "./tables.tsx";

const POLL_MS = 700;

type Report = Reply<{ sections: (Table & { name: string })[] }>;

function sectionOf({ sections }: Report, name: string): Table {
  return sections.find((section) => section.name === name) ?? { fields: [], rows: [] };
}

function projectsOf(report: Report): ProjectRow[] {
  return recordsOf(sectionOf(report, "projects"));
}

/** The tool's two lists each hold a second kind of file, which `isApart` picks. */
function filesOf(report: Report, name: "changed" | "skipped", isApart = false): Table {
  const { fields, rows } = sectionOf(report, name);
  return { fields, rows: rows.filter(([, , why]) => (why === "new" || why === "partly parsed") === isApart) };
}

function withCounts(report: Report, row: ProjectRow): ProjectRow {
  const isWhole = sectionOf(report, "changed").rows.filter(([label]) => label === row.project).length === row.changed;
  return isWhole
    ? { ...row, changed: filesOf(report, "changed").rows.filter(([label]) => label === row.project).length }
    : row;
}

export function IndexPage({ project }: { project: ProjectEntry | undefined }) {
  const { announce } = useExplorer();
  const selector = { project: project?.key };
  const status = useLoad<Report>([selector], async (signal, show) => {
    for (;;) {
      const report = await call<Report>("status", { ...selector, limit: PAGE_ROWS }, signal);
      if (!projectsOf(report).some(({ state }) => state === "indexing")) return report;
      show(report);
      await pause(POLL_MS);
    }
  });
  const reindex = async (): Promise<void> => {
    try {
      const { queued } = await call<{ queued: number }>("explorer/reindex", selector);
      announce(`Re-indexing ${amount(queued, "project")}`);
      status.retry();
    } catch (error) {
      announce(messageOf(error));
    }
  };
  return (
    <div class="page">
      <div class="page-head">
        <h1>{project ? `Index of ${printable(project.name)}` : "Index"}</h1>
        {project && (
          <a class="link" href={hrefOf({ view: "index" })}>
            All projects
          </a>
        )}
        <span class="spacer" />
        <button type="button" class="button primary" onClick={reindex}>
          <RefreshCw /> Re-index
        </button>
      </div>
      <p class="muted lead">
        Every answer is checked against the disk, so an index that is behind only costs time. Re-indexing does that work
        now.
      </p>
      <WhenLoaded loaded={status} what="the index's state">
        {(report) => (
          <>
            <ProjectTable rows={projectsOf(report).map((row) => withCounts(report, row))} />
            <Omissions of={report} />
            <FileTable
              title="Changed"
              none="Nothing changed since it was indexed."
              table={filesOf(report, "changed")}
            />
            <FileTable
              title="Not indexed yet"
              none="Every file was indexed before."
              table={filesOf(report, "changed", true)}
            />
            <FileTable title="Skipped" none="Nothing was skipped." table={filesOf(report, "skipped")} />
            <FileTable
              title="Partly parsed"
              none="No file has a syntax error."
              table={filesOf(report, "skipped", true)}
            />
            <PlainTable title="Engines" table={sectionOf(report, "engines")} />
          </>
        )}
      </WhenLoaded>
    </div>
  );
}
