import { LensError } from "../../base/errors.ts";
import { quoted } from "../../base/text.ts";

const DAY = 86_400;
const UNIT_SECONDS: [RegExp, number][] = [
  [/^(s|secs?|seconds?)$/, 1],
  [/^(mins?|minutes?)$/, 60],
  [/^(h|hrs?|hours?)$/, 3600],
  [/^(d|days?)$/, DAY],
  [/^(w|weeks?)$/, 7 * DAY],
  [/^(mo|months?)$/, 30 * DAY],
  [/^(y|years?)$/, 365 * DAY],
];

function parseDate(text: string): number {
  const [, day, time = "00:00", zone = ""] =
    /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[-+]\d\d:?\d\d)?)?$/i.exec(text) ?? [];
  const isRealDay = day && new Date(day).toJSON()?.startsWith(day);
  return isRealDay ? Date.parse(`${day}T${time}${zone.toUpperCase()}`) / 1000 : Number.NaN;
}

function parseTime(parameter: string, text: string, now: number): number {
  const spelled = text
    .trim()
    .toLowerCase()
    .replace(/^yesterday$/, "1d")
    .replace(/^now$/, "0d")
    .replace(/^(?:last|an?)[ .]/, "1 ");
  const [, amount, unit = ""] = /^(\d+)[ .]?([a-z]+)(?:[ .]ago)?$/.exec(spelled) ?? [];
  const seconds = UNIT_SECONDS.find(([name]) => name.test(unit))?.[1];
  const time = seconds ? Math.floor(now / 1000) - Number(amount) * seconds : parseDate(spelled);
  if (!Number.isNaN(time)) return time;
  throw new LensError(
    `Invalid "${parameter}" ${quoted(text)}: give a date such as 2025-03-01, or an age such as 12h, 7d, 2w, 6mo or 1y.`,
  );
}

/** The time, in seconds since 1970, that an ISO date or an age such as `7d` means. Without a zone it is local. */
export function parseSince(text: string, now: number = Date.now()): number {
  return parseTime("since", text, now);
}

/** As `parseSince`, but a date with no time means the end of that day. */
export function parseUntil(text: string, now: number = Date.now()): number {
  const time = parseTime("until", text, now);
  return /^\d{4}-\d\d-\d\d$/.test(text.trim()) ? parseDate(`${text.trim()}T23:59:59`) : time;
}
