// Which topics a subscription with wildcards takes.

/** By broker, what each wildcard stands for. */
const WILDCARDS: Record<string, Record<string, string>> = {
  rabbitmq: { "*": "[^.]+", ".#": "(?:\\..+)?", "#.": "(?:.+\\.)?", "#": ".*" },
  nats: { "*": "[^.]+", ">": ".+" },
  mqtt: { "+": "[^/]+", "/#": "(?:/.*)?", "#": ".*" },
  redis: { "*": ".*", "?": "." },
  kafka: { ".*": ".*", ".+": ".+" },
  nest: { "*": "[^.]+", ">": ".+", "#": ".*" },
};

/** Undefined for a plain name. */
export function topicPattern(subscription: string, broker: string | undefined): RegExp | undefined {
  const wildcards = WILDCARDS[broker ?? ""] ?? {};
  const marks = Object.keys(wildcards);
  if (!marks.some((mark) => subscription.includes(mark))) return undefined;
  const parts = subscription.split(new RegExp(`(${marks.map(RegExp.escape).join("|")})`));
  return new RegExp(`^${parts.map((part, at) => (at % 2 === 1 ? wildcards[part] : RegExp.escape(part))).join("")}$`);
}
