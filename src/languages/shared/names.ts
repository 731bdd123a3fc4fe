const WORD = /[\p{L}_$][\p{L}\p{M}\p{N}_$]*/gu;

/** Removes type arguments, nested ones too: `Map<K, List<V>>::get` gives `Map::get`. */
export function withoutTypeArguments(written: string): string {
  let depth = 0;
  let kept = "";
  for (const [token] of written.matchAll(/->|[<>]|[^<>-]+|-/g)) {
    if (token === "<") depth++;
    else if (token === ">") depth = Math.max(0, depth - 1);
    else if (depth === 0) kept += token;
  }
  return kept;
}

/** The bare name in a type: `&mut io::Cursor<T>` and `*Cursor[T]` both give `Cursor`. */
export function typeName(written: string): string {
  const [first = ""] = withoutTypeArguments(written).split(/(?<=\w)[[(]|[+;,]/);
  return first.match(WORD)?.at(-1) ?? written.replace(/\s+/g, "");
}

export function unquote(written: string): string {
  return /^(["'`]).*\1$|^<\w.*>$/s.test(written) ? written.slice(1, -1) : written;
}
