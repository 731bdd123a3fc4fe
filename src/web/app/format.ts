export { printable } from "../../base/text.ts";

const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const RELATIVE = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
const SECONDS_IN = { year: 31_557_600, month: 2_629_800, day: 86_400, hour: 3600, minute: 60 } as const;

/** `12.3k`. */
export function compact(count: number): string {
  return COMPACT.format(count).replace("K", "k");
}

/** `12,345`. */
export function grouped(count: number): string {
  return count.toLocaleString("en");
}

/** `1 file`, `1,200 files`. */
export function amount(count: number, noun: string, plural: string = `${noun}s`): string {
  return `${grouped(count)} ${count === 1 ? noun : plural}`;
}

export function percent(part: number, whole: number): string {
  const share = whole > 0 ? (part / whole) * 100 : 0;
  return share > 0 && share < 0.1 ? "<0.1%" : `${share.toFixed(share < 10 ? 1 : 0)}%`;
}

/** `3 days ago`. */
export function ago(date: string): string {
  const seconds = (Date.parse(date) - Date.now()) / 1000;
  if (Number.isNaN(seconds)) return date;
  const [unit, length] = Object.entries(SECONDS_IN).find(([, length]) => Math.abs(seconds) >= length) ?? [];
  return length ? RELATIVE.format(Math.trunc(seconds / length), unit as keyof typeof SECONDS_IN) : "just now";
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** Empty at the top of a project. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** A tool's sentence, less the advice that only a caller of tools can follow. */
export function forPeople(sentence: string): string {
  return sentence.replace(/; (?:raise limit|list_files) [^;.]*\.$/, ".");
}

export function messageOf(error: unknown): string {
  return forPeople(error instanceof Error ? error.message : String(error));
}
