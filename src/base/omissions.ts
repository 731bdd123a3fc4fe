// What a call left out, and how that becomes the sentences of its `partial`.
import { compareCodePoints, firstFew } from "./text.ts";

const MAX_SENTENCES = 12;

/** Marks an omission as one of many alike, which `partial` then states once. */
export interface Cause {
  /** The same for all that are alike. */
  key: string;
  /** The file or project that this one is about. */
  subject: string;
}

interface Group {
  isUnfinished: boolean;
  /** Each subject's own sentence. */
  sentences: Map<string, string>;
}

export class Omissions {
  private readonly groups = new Map<string, Group>();

  add(sentence: string, isUnfinished: boolean, { key, subject }: Cause = { key: sentence, subject: "" }): void {
    this.groups
      .getOrInsertComputed(key, () => ({ isUnfinished, sentences: new Map() }))
      .sentences.set(subject, sentence);
  }

  get isUnfinished(): boolean {
    return this.groups.values().some(({ isUnfinished }) => isUnfinished);
  }

  /** One entry a cause, worst first: unfinished work, then whatever touches the most files or projects. */
  get sentences(): string[] {
    const all = [...this.groups.values()]
      .sort((a, b) => Number(b.isUnfinished) - Number(a.isUnfinished) || b.sentences.size - a.sentences.size)
      .map((group, index) => (index === 0 && group.isUnfinished ? "Unfinished: " : "") + sentenceOf(group));
    if (all.length <= MAX_SENTENCES) return all;
    return [
      ...all.slice(0, MAX_SENTENCES),
      `${all.length - MAX_SENTENCES} more like these; narrow the call to see them.`,
    ];
  }
}

/** Subjects are sorted, because they are recorded in whatever order concurrent work ends. */
function sentenceOf({ sentences }: Group): string {
  const [first = "", ...others] = [...sentences.keys()].sort(compareCodePoints);
  const sentence = sentences.get(first) as string;
  return others.length === 0 ? sentence : `${sentence} The same goes for ${firstFew(others)}.`;
}
