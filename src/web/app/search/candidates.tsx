import { printable } from "../format.ts";
import type { Candidate, Definition } from "./requests.ts";

export function Candidates({ candidates, onPick }: { candidates: Candidate[]; onPick(picked: Definition): void }) {
  return (
    <>
      <p class="panel-summary" role="status">
        Several definitions have this name. Which one?
      </p>
      <ul class="choices">
        {candidates.map(([project, file, line, kind, name]) => (
          <li key={`${project}/${file}:${line}`}>
            <button type="button" onClick={() => onPick({ project, relative_path: file, line })}>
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
