import { sum, tally } from "../section.ts";

export type Finding = [aspect: string, convention: string, evidence: string];

/** The fewest cases from which a convention is inferred. */
const MIN_CASES = 3;
const HABIT_SHARE = 0.7;

export interface Habit {
  /** The commonest style, or the two commonest when neither prevails. */
  style: string;
  /** The evidence for the style, such as `41 of 44 functions`. */
  count: string;
  example: string;
}

/** The style that most items follow. Items with no style, such as a one-word name, are not counted. */
export function habitOf(
  items: readonly string[],
  noun: string,
  styleOf: (item: string) => string | undefined,
): Habit | undefined {
  const styles = tally(items, styleOf);
  const total = sum(styles.map(([, count]) => count));
  const [[first, most] = ["", 0], [second, next] = ["", 0]] = styles;
  if (total < MIN_CASES) return undefined;
  const example = items.find((item) => styleOf(item) === first) as string;
  return most >= total * HABIT_SHARE
    ? { style: first, count: `${most} of ${total} ${noun}`, example }
    : { style: `mixed: ${first} or ${second}`, count: `${most} and ${next} of ${total} ${noun}`, example };
}

export function findingOf(aspect: string, habit: Habit | undefined): Finding[] {
  return habit ? [[aspect, habit.style, `${habit.count}, such as ${habit.example}`]] : [];
}
