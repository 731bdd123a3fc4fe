import type { ProjectEntry } from "../../protocol.ts";
import { call, callPages, PAGE_ROWS } from "../api/client.ts";
import { useLoad } from "../api/use-load.ts";
import { printable } from "../format.ts";
import { fileHref, hrefOf, navigate } from "../route.ts";
import { useExplorer } from "../session.ts";
import { SectionTitle } from "../ui/controls.tsx";
import { Diff, type DiffText, PATCH_TOKENS } from "../ui/diff.tsx";
import { Grid } from "../ui/grid.tsx";
import { Omissions, WhenLoaded } from "../ui/states.tsx";

interface Props {
  project: ProjectEntry;
  range?: string;
}

export function ChangesPage({ project, range }: Props) {
  const { offers } = useExplorer();
  const args = { project: project.key, revision: range };
  const diff = useLoad([args], (signal) =>
    call<DiffText>("git", { ...args, action: "diff", revision: range ?? "HEAD", max_tokens: PATCH_TOKENS }, signal),
  );
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    const typed = String(new FormData(event.currentTarget as HTMLFormElement).get("range")).trim();
    navigate(
      hrefOf({
        view: "changes",
        project,
        range: typed === "" ? undefined : typed.includes("..") ? typed : `${typed}^..${typed}`,
      }),
    );
  };
  return (
    <div class="page">
      <div class="page-head">
        <h1>{range ? `Changes in ${printable(range)}` : "Uncommitted changes"}</h1>
        <span class="spacer" />
        <form class="filter" onSubmit={submit}>
          <input
            key={range}
            name="range"
            aria-label="Range"
            placeholder="A commit, or v1.0..main"
            defaultValue={range}
            spellcheck={false}
          />
        </form>
      </div>
      <Listing
        title="API changes"
        tool="git"
        args={{ ...args, action: "api" }}
        fields={["change", "file", "name", "before", "after"]}
        project={project}
      />
      {offers("impact") && (
        <Listing
          title="Impact"
          tool="impact"
          args={args}
          fields={["project", "file", "reason", "evidence"]}
          project={project}
        />
      )}
      <SectionTitle title="Diff" />
      <WhenLoaded loaded={diff} what="the diff">
        {(reply) =>
          reply.text.trim() === "" ? (
            <p class="muted">Nothing changed.</p>
          ) : (
            <div class="card">
              <Diff reply={reply} />
            </div>
          )
        }
      </WhenLoaded>
    </div>
  );
}

function Listing({
  title,
  tool,
  args,
  fields,
  project,
}: {
  title: string;
  tool: string;
  args: object;
  fields: string[];
  project: ProjectEntry;
}) {
  const { projectCalled } = useExplorer();
  const loaded = useLoad([tool, args], (signal) =>
    callPages<Record<string, string | null>>(tool, { ...args, limit: PAGE_ROWS }, signal),
  );
  return (
    <div>
      <SectionTitle title={title}>
        {loaded.data?.rows.length === 0 && <span class="muted">None found.</span>}
      </SectionTitle>
      <Omissions of={loaded.data} retry={loaded.retry} />
      <WhenLoaded loaded={loaded} what={title}>
        {({ rows }) =>
          rows.length > 0 && (
            <Grid title={title} head={fields}>
              {rows.map((row) => (
                <tr key={JSON.stringify(row)}>
                  {fields.map((field) => (
                    <td key={field}>
                      {field === "file" ? (
                        <a href={fileHref(projectCalled(row.project ?? "") ?? project, row.file ?? "")}>
                          {printable(row.file ?? "")}
                        </a>
                      ) : (
                        printable(row[field] ?? "")
                      )}
                    </td>
                  ))}
                </tr>
              ))}
            </Grid>
          )
        }
      </WhenLoaded>
    </div>
  );
}
