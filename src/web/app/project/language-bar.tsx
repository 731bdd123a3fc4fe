import { useMemo } from "preact/hooks";
import { percent } from "../format.ts";
import { OTHER } from "../languages.ts";
import { Dot } from "../ui/controls.tsx";
import { filesIn, type Share, sharesOf, type TreeNode } from "./tree.ts";

function leadingShares(folder: TreeNode, most: number): Share[] {
  const named = sharesOf(filesIn(folder))
    .filter(({ language }) => language !== OTHER)
    .slice(0, most);
  const rest = named.reduce((left, { tokens }) => left - tokens, folder.tokens);
  return rest > 0 ? [...named, { language: OTHER, tokens: rest }] : named;
}

export function LanguageBar({ folder, most }: { folder: TreeNode; most: number }) {
  const shares = useMemo(() => leadingShares(folder, most), [folder, most]);
  return (
    <div class="languages">
      <div class="language-bar">
        {shares.map(({ language, tokens }) => (
          <span
            key={language.name}
            title={`${language.name} ${percent(tokens, folder.tokens)}`}
            style={{ flexGrow: tokens, background: language.colour }}
          />
        ))}
      </div>
      <ul aria-label="Languages, by tokens">
        {shares.map(({ language, tokens }) => (
          <li key={language.name}>
            <Dot colour={language.colour} />
            {language.name} <span class="muted">{percent(tokens, folder.tokens)}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}
