import fuzzysort from "fuzzysort";
import { Search } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { grouped, printable } from "../format.ts";
import { Dialog } from "./dialog.tsx";
import { positionAfter } from "./keys.ts";

const MAX_SHOWN = 50;

interface Props<Item> {
  label: string;
  items: readonly Item[];
  /** The text that is matched. */
  nameOf(item: Item): string;
  /** A row, around the name with its matching letters marked. */
  row(item: Item, name: ComponentChildren): ComponentChildren;
  onChoose(item: Item): void;
  onClose(): void;
}

function useMatches<Item>(query: string, items: readonly Item[], nameOf: (item: Item) => string) {
  const key = (item: Item): string => printable(nameOf(item));
  return useMemo(() => {
    if (query.trim() === "") {
      return { total: items.length, shown: items.slice(0, MAX_SHOWN).map((item) => ({ item, name: [key(item)] })) };
    }
    const found = fuzzysort.go(query, items, { key, limit: MAX_SHOWN, threshold: 0 });
    const shown = found.map((match) => ({ item: match.obj, name: match.highlight((text) => <mark>{text}</mark>) }));
    return { total: found.total, shown };
  }, [query, items]);
}

export function Palette<Item>({ label, items, nameOf, row, onChoose, onClose }: Props<Item>) {
  const [query, setQuery] = useState("");
  const [cursor, setCursor] = useState(0);
  const { shown, total } = useMatches(query, items, nameOf);
  const choose = (item: Item): void => {
    onClose();
    onChoose(item);
    // Closing gives the focus back to the button, but keys should go to what was chosen.
    setTimeout(() => {
      (document.activeElement as HTMLElement | null)?.blur();
      document.querySelector<HTMLElement>("main :is(.code, .rendered)")?.focus({ preventScroll: true });
    });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const moved = /^(Arrow|Page)/.test(event.key) ? positionAfter(event.key, cursor, shown.length) : undefined;
    const match = shown[cursor];
    if (moved !== undefined) setCursor(moved);
    else if (event.key === "Enter" && match) choose(match.item);
    else return;
    event.preventDefault();
  };
  useLayoutEffect(() => {
    document.getElementById(`match-${cursor}`)?.scrollIntoView({ block: "nearest" });
  }, [cursor, shown]);

  return (
    <Dialog label={label} class="palette" onClose={onClose}>
      <div class="palette-input">
        <Search />
        <input
          role="combobox"
          aria-label={label}
          aria-expanded="true"
          aria-controls="matches"
          aria-activedescendant={shown[cursor] && `match-${cursor}`}
          placeholder={`${label}…`}
          spellcheck={false}
          value={query}
          onKeyDown={onKeyDown}
          onInput={(event) => {
            setQuery(event.currentTarget.value);
            setCursor(0);
          }}
        />
      </div>
      <div id="matches" role="listbox" aria-label="Matches" tabIndex={-1}>
        {shown.map(({ item, name }, at) => (
          <button
            key={`match-${at}`}
            id={`match-${at}`}
            type="button"
            role="option"
            tabIndex={-1}
            aria-selected={at === cursor}
            onClick={() => choose(item)}
          >
            {row(item, <span class="name">{name}</span>)}
          </button>
        ))}
      </div>
      <footer>
        <span role="status">{total === 0 ? "Nothing matches" : `${shown.length} of ${grouped(total)}`}</span>
        <kbd>↑↓</kbd> move <kbd>Enter</kbd> open <kbd>Esc</kbd> close
      </footer>
    </Dialog>
  );
}
