// The conditions of a log that a commit's own text and date decide.
import { LensError } from "../../base/errors.ts";
import type { LinePattern } from "../../base/line-pattern.ts";
import { normalizeLineEnds } from "../../base/text.ts";
import { maskTokens } from "../../workspace/masking.ts";
import type { Repository } from "../repository.ts";
import { type Commit, parsePerson, readCommitText } from "./commit.ts";
import type { Mailmap, Person } from "./mailmap.ts";

export interface CommitConditions {
  /** Nothing committed after this time, in seconds since 1970. */
  until?: number;
  message?: LinePattern;
  /** Matched against `Name <address>`. */
  author?: LinePattern | "me";
}

/** Who a commit made here would be by, going by git's order of precedence. */
function identityOf({ config }: Repository): Person {
  const { GIT_AUTHOR_NAME, GIT_AUTHOR_EMAIL, EMAIL } = process.env;
  const name = GIT_AUTHOR_NAME || config.text("author.name") || config.text("user.name") || "";
  const email = GIT_AUTHOR_EMAIL || config.text("author.email") || config.text("user.email") || EMAIL || "";
  if (name || email) return { name, email };
  throw new LensError('"me" is unknown here, because git has no user.name or user.email; give a name as "author".');
}

/** The name alone is enough, since a commit made on a forge's site often has another address. */
function isSamePerson(a: Person, b: Person): boolean {
  const isSame = (x: string, y: string): boolean => x !== "" && x.toLowerCase() === y.toLowerCase();
  return isSame(a.email, b.email) || isSame(a.name, b.name);
}

function authorTest(repo: Repository, author: LinePattern | "me", mailmap: () => Mailmap | undefined) {
  const proper = (person: Person): Person => mailmap()?.properOf(person) ?? person;
  if (author !== "me") {
    return (stored: Person): boolean => {
      const { name, email } = proper(stored);
      return author(maskTokens(`${name} <${email}>`));
    };
  }
  const me = identityOf(repo);
  return (stored: Person): boolean => isSamePerson(me, stored) || isSamePerson(proper(me), proper(stored));
}

/** A pattern sees the text as replies show it, so it cannot match inside a token. */
export function commitFilter(
  repo: Repository,
  { until = Infinity, message, author }: CommitConditions,
  mailmap: () => Mailmap | undefined,
): (commit: Commit) => boolean {
  const isAuthor = author && authorTest(repo, author, mailmap);
  const verdicts = new Map<string, boolean>();
  return ({ oid, time }) => {
    if (time > until) return false;
    if (!message && !isAuthor) return true;
    const text = readCommitText(repo, oid);
    if (
      isAuthor &&
      !(verdicts.get(text.author) ?? verdicts.getOrInsert(text.author, isAuthor(parsePerson(text.author))))
    )
      return false;
    return !message || message(maskTokens(normalizeLineEnds(text.message)));
  };
}
