import { AtSign, ListTree } from "lucide-preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { printable } from "../format.ts";
import { IconButton } from "../ui/controls.tsx";
import { MOD_KEY, useShortcut } from "../ui/keys.ts";
import { Palette } from "../ui/palette.tsx";
import { Empty, Omissions } from "../ui/states.tsx";
import { VirtualList } from "../ui/virtual-list.tsx";
import type { FileSymbol, Outline } from "./symbols.ts";
import type { Position } from "./use-position.ts";

export function KindBadge({ kind }: { kind: string }) {
  return <span class="kind" data-kind={kind} data-letter={kind === "heading" ? "#" : kind[0]} aria-hidden="true" />;
}

export function OutlinePanel({ outline, position }: { outline: Outline; position: Position }) {
  const { symbols } = outline;
  const { symbol: current, jumpTo } = position;
  const [kinds, setKinds] = useState<string[]>([]);
  const isFiltered = kinds.length > 0;
  const shown = useMemo(() => symbols.filter(({ kind }) => !isFiltered || kinds.includes(kind)), [symbols, kinds]);
  const [cursor, setCursor] = useState(-1);
  useLayoutEffect(() => setCursor(current ? shown.indexOf(current) : -1), [shown, current]);

  if (symbols.length === 0) {
    return (
      <Empty icon={ListTree} title="No symbols">
        {outline.partial?.join(" ") || "This file defines nothing that the index knows."}
      </Empty>
    );
  }
  return (
    <>
      <KindChips symbols={symbols} chosen={kinds} onChange={setKinds} />
      <Omissions of={outline} />
      <VirtualList label="Symbols" role="listbox" items={shown} cursor={cursor} onCursor={setCursor}>
        {(symbol, props) => (
          <button
            {...props}
            key={props.id}
            type="button"
            role="option"
            class="row"
            aria-selected={symbol === current}
            title={printable(symbol.signature)}
            style={{ ...props.style, "--depth": isFiltered ? 0 : symbol.depth }}
            onClick={() => jumpTo(symbol)}
          >
            <KindBadge kind={symbol.kind} />
            <span class="name">{printable(isFiltered ? symbol.name : symbol.ownName)}</span>
            <span class="unseen">{symbol.kind}, line</span>
            <span class="figure">{symbol.line}</span>
          </button>
        )}
      </VirtualList>
    </>
  );
}

function KindChips(props: { symbols: FileSymbol[]; chosen: string[]; onChange(kinds: string[]): void }) {
  const { symbols, chosen, onChange } = props;
  const byKind = useMemo(() => [...Map.groupBy(symbols, ({ kind }) => kind)], [symbols]);
  const toggle = (kind: string): void =>
    onChange(chosen.includes(kind) ? chosen.filter((other) => other !== kind) : [...chosen, kind]);
  return (
    <fieldset class="chips" aria-label="Show only these kinds">
      {byKind.map(([kind, { length }]) => (
        <button key={kind} type="button" class="chip" aria-pressed={chosen.includes(kind)} onClick={() => toggle(kind)}>
          <KindBadge kind={kind} />
          {kind} <span class="figure">{length}</span>
        </button>
      ))}
    </fieldset>
  );
}

export function SymbolFinder({ position: { outline, jumpTo } }: { position: Position }) {
  const [isOpen, setOpen] = useState(false);
  useShortcut("Mod+Shift+O", () => setOpen(true));
  return (
    <>
      <IconButton icon={AtSign} label={`Go to symbol (${MOD_KEY}+Shift+O)`} onClick={() => setOpen(true)} />
      {isOpen && (
        <Palette
          label="Go to symbol"
          items={outline.data?.symbols ?? []}
          nameOf={({ name }) => name}
          row={({ kind, line }, name) => (
            <>
              <KindBadge kind={kind} />
              {name}
              <span class="figure">
                {kind} · {line}
              </span>
            </>
          )}
          onChoose={jumpTo}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  );
}
