// Recognises a question about how symbols relate, in English or Korean.
import type { Direction } from "../../graph/trace/directions.ts";

export interface Relation {
  symbol: string;
  direction: Direction;
}

const NAME = String.raw`[A-Za-z_$][\w$]*(?:(?:\.|::|#|->)[A-Za-z_$][\w$]*)*`;
const KIND = "(?:function|method|class|interface|trait|type|struct|protocol|constant|variable|field)";
const SYMBOL = `(?:the )?(?:${KIND} )?(${NAME})(?: ${KIND})?`;
const WHO = String.raw`(?:who|what|(?:what|which) \w+|(?:\w+) that)`;
const WHAT = String.raw`(?:what|who|which)(?: \w+)?`;
const LEAD = "(?:(?:please )?(?:find|show|list|get)(?: me)? )?(?:all )?(?:the )?";

/** `X` stands for the symbol. */
const ENGLISH: [Direction, string][] = [
  [
    "callees",
    `${WHAT} does X (?:call|invoke)|(?:callees|calls) (?:of|from|made by) X|(?:\\w+ |${WHAT} (?:is|are) )?(?:called|invoked) by X|X(?:'s)? callees`,
  ],
  [
    "callers",
    `${WHO} (?:calls?|invokes?|is calling) X|(?:callers?|call ?sites) (?:of|for) X|calls to X|X(?:'s)? callers|where (?:is|are|does) X (?:get |being )?(?:called|invoked)(?: from)?|where X is (?:called|invoked)`,
  ],
  [
    "bases",
    `${WHAT} does X (?:extend|subclass|embed|(?:inherit|derive)(?: from)?)|(?:what (?:is|are) the )?(?:(?:base|super|parent) ?(?:class(?:es)?|types?)|bases) of X`,
  ],
  [
    "subtypes",
    `${WHO} (?:extends?|subclass(?:es)?|embeds?|overrides?|(?:inherits?|derives?)(?: from)?) X|(?:what are the )?(?:sub|child |derived )(?:class(?:es)?|types?) of X`,
  ],
  ["interfaces", `${WHAT} does X implement|(?:interfaces|traits) (?:of|implemented by) X`],
  ["implementors", `${WHO} implements? X|(?:implementations|implement[eo]rs) of X`],
  [
    "references",
    `${WHO} (?:uses?|references?) X|(?:usages|uses|references) (?:of|to) X|where (?:is|are) X (?:used|referenced)|where X is used`,
  ],
];
const ENGLISH_FORMS = ENGLISH.map(([direction, forms]) => ({
  direction,
  pattern: new RegExp(`^${LEAD}(?:${forms.replaceAll("X", () => SYMBOL)})$`, "i"),
}));

/** "In the client" says little after what can only be a name. After a plain word, it makes the question one about a topic. */
const PLACE_AFTER_NAME = /(?<=(?:\w[_.:]+\w|[a-z][A-Z])\w*) (?:in|inside|within|across) [\w ./-]+$/;

const KOREAN = new RegExp(
  `(${NAME}) ?(?:함수|메서드|메소드|클래스|인터페이스|타입)?(을|를|이|가|은|는|에서|의)?(?: |$)`,
);
/** For each verb: the direction when the symbol is its object, and when it is its subject. */
const KOREAN_VERBS: [verb: RegExp, asObject: Direction, asSubject: Direction][] = [
  [/호출|부르|불러/, "callers", "callees"],
  [/상속|확장/, "subtypes", "bases"],
  [/구현(?!되|돼|된)/, "implementors", "interfaces"],
  [/사용(?!법|자)|참조/, "references", "callees"],
];
const KOREAN_NOUNS: [noun: RegExp, Direction][] = [
  [/호출자|호출처/, "callers"],
  [/부모|상위|기반 클래스|베이스/, "bases"],
  [/자식|하위|파생|서브/, "subtypes"],
  [/구현체/, "implementors"],
  [/사용처/, "references"],
];
/** "Is called", "who" and "where" make the symbol the object, whatever its particle. */
const KOREAN_PASSIVE = /(?:호출|상속|확장|사용|참조)(?:되|돼|된|됩|됨)|누가|어디/;

export function relationIn(query: string): Relation | undefined {
  const text = query
    .replace(/`|\(\)/g, "")
    .replace(/\s+/g, " ")
    .replace(/ ?[?.]$/, "")
    .trim();
  const bare = text.replace(PLACE_AFTER_NAME, "");
  for (const { direction, pattern } of ENGLISH_FORMS) {
    const symbol = pattern.exec(bare)?.slice(1).find(Boolean);
    if (symbol) return { symbol, direction };
  }
  return koreanRelationIn(text);
}

function koreanRelationIn(text: string): Relation | undefined {
  const [, symbol, particle] = KOREAN.exec(text) ?? [];
  // "How" asks for an explanation, not for a list.
  if (!symbol || /어떻게|방법/.test(text)) return undefined;
  const named = KOREAN_NOUNS.find(([noun]) => noun.test(text));
  if (named) return { symbol, direction: named[1] };
  const [, asObject, asSubject] = KOREAN_VERBS.find(([verb]) => verb.test(text)) ?? [];
  const isSubject =
    /^(?:이|가|은|는|에서)$/.test(particle ?? "") && (particle === "에서" || !KOREAN_PASSIVE.test(text));
  const direction = isSubject ? asSubject : asObject;
  return direction && { symbol, direction };
}

/** For a caller who asked for the graph in other words: the callers of what looks most like a name. */
export function guessedRelation(query: string): Relation | undefined {
  const names = query.match(new RegExp(NAME, "g")) ?? [];
  const symbol = names.find((name) => /[_.:]|.[A-Z]/.test(name)) ?? names.at(-1);
  return symbol ? { symbol, direction: "callers" } : undefined;
}
