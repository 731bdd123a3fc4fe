// The format of gitmailmap(5).
import { foldCase } from "../../base/byte-string.ts";

/** `Proper Name <proper@email> Commit Name <commit@email>`, of which only the first address is required. */
const ENTRY = /^([^<]*)<([^>]+)>(?:([^<]*)<([^>]*)>)?/;

export interface Person {
  name: string;
  email: string;
}

/** Without a name, the key of everyone who has that address. */
function keyOf(email: string, name = ""): string {
  return foldCase(`${email}>${name}`);
}

/** The proper names and addresses of people who committed under others. */
export class Mailmap {
  private readonly entries = new Map<string, Partial<Person>>();

  /** A later line overrides an earlier one. */
  constructor(text: string) {
    for (const line of text.split("\n")) {
      const [, first = "", firstEmail, second = "", secondEmail] = ENTRY.exec(line) ?? [];
      if (firstEmail === undefined || line.startsWith("#")) continue;
      const [name, commitName] = [first.trim() || undefined, second.trim()];
      const email = secondEmail === undefined ? undefined : firstEmail;
      const key = keyOf(secondEmail ?? firstEmail, commitName);
      // Lines for an address alone add up: one may give the name and another the address.
      const earlier = commitName ? undefined : this.entries.get(key);
      this.entries.set(key, { name: name ?? earlier?.name, email: email ?? earlier?.email });
    }
  }

  properOf({ name, email }: Person): Person {
    const proper = this.entries.get(keyOf(email, name)) ?? this.entries.get(keyOf(email));
    return { name: proper?.name ?? name, email: proper?.email ?? email };
  }
}
