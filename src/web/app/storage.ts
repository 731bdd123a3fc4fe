// What the browser remembers. Where storage is blocked or full, it lasts only as long as the page.
type Key = "token" | "theme" | "recent";

const unsaved = new Map<Key, string | null>();

export function recall(key: Key): string | null {
  if (unsaved.has(key)) return unsaved.get(key) ?? null;
  try {
    return localStorage.getItem(`project-lens.${key}`);
  } catch {
    return null;
  }
}

/** Null forgets. */
export function remember(key: Key, value: string | null): void {
  try {
    if (value === null) localStorage.removeItem(`project-lens.${key}`);
    else localStorage.setItem(`project-lens.${key}`, value);
  } catch {
    unsaved.set(key, value);
  }
}
