import { NotebookText } from "lucide-preact";
import type { ProjectEntry } from "../../protocol.ts";
import { call, callPages, PAGE_ROWS } from "../api/client.ts";
import { useLoad } from "../api/use-load.ts";
import { printable } from "../format.ts";
import { Markdown } from "../reader/markdown.tsx";
import { hrefOf } from "../route.ts";
import { Empty, Omissions, WhenLoaded } from "../ui/states.tsx";

interface Props {
  project: ProjectEntry;
  kind?: string;
  name?: string;
}

export function NotesPage({ project, kind, name }: Props) {
  const list = useLoad([project.key], (signal) =>
    callPages<{ kind: string; name: string }>("notes", { project: project.key, limit: PAGE_ROWS }, signal),
  );
  return (
    <div class="page">
      <div class="page-head">
        <h1>{name ? printable(name) : `Notes on ${printable(project.name)}`}</h1>
        {name && (
          <a class="link" href={hrefOf({ view: "notes", project })}>
            All notes
          </a>
        )}
      </div>
      {name ? (
        <Note project={project} kind={kind} name={name} />
      ) : (
        <WhenLoaded loaded={list} what="notes">
          {(notes) => (
            <>
              <Omissions of={notes} />
              {notes.rows.length === 0 && <Empty icon={NotebookText} title="No notes yet" />}
              <ul class="choices">
                {notes.rows.map(({ kind, name }) => (
                  <li key={`${kind} ${name}`}>
                    <a class="link" href={hrefOf({ view: "notes", project, kind, name })}>
                      {printable(name)}
                    </a>{" "}
                    <span class="tag">{kind}</span>
                  </li>
                ))}
              </ul>
            </>
          )}
        </WhenLoaded>
      )}
    </div>
  );
}

function Note({ project, kind, name }: Props) {
  const note = useLoad([project.key, kind, name], async (signal) => {
    let text = "";
    let cursor: string | undefined;
    do {
      const page = await call<{ content: string; next_cursor?: string }>(
        "notes",
        { project: project.key, kind, name, cursor },
        signal,
      );
      text += page.content;
      cursor = page.next_cursor;
    } while (cursor);
    return { text };
  });
  return (
    <WhenLoaded loaded={note} what="the note">
      {({ text }) => (
        <div class="card">
          <Markdown text={text} project={project} path="" />
        </div>
      )}
    </WhenLoaded>
  );
}
