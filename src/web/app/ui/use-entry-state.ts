import { useState } from "preact/hooks";

/** State that is kept in the history entry, so that Back and a reload find it as it was left. */
export function useEntryState<Value>(key: string, initial: Value): [Value, (value: Value) => void] {
  const [value, setValue] = useState<Value>(history.state?.[key] ?? initial);
  const keep = (next: Value): void => {
    history.replaceState({ ...history.state, [key]: next }, "");
    setValue(next);
  };
  return [value, keep];
}
