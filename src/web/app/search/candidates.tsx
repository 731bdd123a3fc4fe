import { printable } from "../format.ts";
import type { Definition, Found } from "./requests.ts";

interface Props {
  found: Found;
  /** By name and file, which outlast an edit above the definition. */
  onPick(name: string, place: Required<Definition>): void;
}

export function Candidates({ found: { candidates = [], partial }, onPick }: Props) {
  const total = Number(/(\d+) definitions/.exec(partial?.join() ?? "")?.[1] ?? candidates.length);
  return (
    <>
      <p class="panel-summary" role="status">
        Several definitions have this name. Which one?
        {total > candidates.length &&
          ` These are ${candidates.length} of ${total}; a project, a folder or a fuller name narrows them.`}
      </p>
      <ul class="choices">
        {candidates.map(([project, file, line, kind, name]) => (
          <li key={`${project}/${file}:${line}`}>
            <button type="button" onClick={() => onPick(name, { project, relative_path: file })}>
              <span>
                {printable(name)} <span class="muted">{kind}</span>
              </span>
              <small class="muted">{printable(`${project}/${file}:${line}`)}</small>
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}
