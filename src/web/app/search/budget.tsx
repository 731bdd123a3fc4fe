import { PAGE_ROWS } from "../api/client.ts";
import { amount, grouped } from "../format.ts";
import type { Ceilings, Found } from "./requests.ts";

const RAISE_FACTOR = 3;

/** The ceilings with the one that bound raised; undefined when none bound, or it can go no higher. */
function raised(ceilings: Ceilings, bound: keyof Ceilings | undefined): Ceilings | undefined {
  if (bound === "max_tokens") return { ...ceilings, max_tokens: (ceilings.max_tokens ?? 0) * RAISE_FACTOR };
  if (bound === undefined || ceilings.limit >= PAGE_ROWS) return undefined;
  return { ...ceilings, limit: Math.min(PAGE_ROWS, ceilings.limit * RAISE_FACTOR) };
}

export function Budget({
  found,
  ceilings,
  onRaise,
}: {
  found: Found;
  ceilings: Ceilings;
  onRaise(to: Ceilings): void;
}) {
  const { hits, matched, hasUncounted, limitedBy } = found;
  const tokens = found.tokens ?? hits.reduce((sum, hit) => sum + hit.tokens, 0);
  const [used, ceiling, unit] = ceilings.max_tokens
    ? [tokens, ceilings.max_tokens, "tokens"]
    : [hits.length, ceilings.limit, `lines, ${amount(tokens, "token")}`];
  const higher = raised(ceilings, limitedBy);
  return (
    <div class="budget">
      <span role="status">
        <strong>{grouped(hits.length)} shown</strong> of {hasUncounted && "more than "}
        {grouped(matched)} matched
      </span>
      {higher && (
        <button type="button" class="button" onClick={() => onRaise(higher)}>
          {limitedBy === "limit"
            ? `Raise the limit to ${grouped(higher.limit)}`
            : `Raise the budget to ${amount(higher.max_tokens ?? 0, "token")}`}
        </button>
      )}
      <span class="spacer" />
      <span class="gauge muted">
        {grouped(used)} of {grouped(ceiling)} {unit}
        <meter aria-label="Budget used" max={ceiling} value={used} />
      </span>
    </div>
  );
}
