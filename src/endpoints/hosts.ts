// Which service a host, or the variable that stands for one, names.
import { plain } from "./services.ts";
import { HOLE } from "./urls.ts";

const VAGUE_WORD =
  /^(?:service|svc|api|app|server|client|frontend|backend|web|host|hostname|addr|address|url|uri|base|endpoint|port|https?|lb|get|this|self|env|config|settings|localhost|default|cluster|local|\d*)$/;
/** A word of a host or a variable this long names a service that starts with it, as `BALANCES_URI` does `balancereader`. */
const SHORTEST_STEM = 6;

const wordsIn = (text: string): string[] => text.split(/[^A-Za-z\d]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/);
const stemOf = (word: string): string => word.replace(/(?<=o)es$|s$|ing$|service$/, "");
const tellingWordsIn = (text: string): string[] =>
  wordsIn(text)
    .map((word) => word.toLowerCase())
    .filter((word) => !VAGUE_WORD.test(word));
const wordsOf = (text: string): string[] => tellingWordsIn(text).map(stemOf);

/** `‹this.settings.cartUrl›` is named by its last word. */
const withoutHolders = (via: string): string => via.replace(/‹[^›]*\./g, "‹");

/** `productCatalogAddr` names `productcatalogservice`. */
function isRunTogether(via: string, service: string): boolean {
  const [host, name] = [withoutHolders(via), service].map((text) => stemOf(tellingWordsIn(text).join("")));
  return host !== "" && host === name;
}

/** How well a host names a service. A whole word counts for more than the start of one. */
export function namingOf(via: string, service = ""): number {
  const [hints, words] = [new Set(wordsOf(via)), wordsOf(service)];
  const worthOf = (hint: string): number =>
    words.includes(hint) ? 2 : Number(hint.length >= SHORTEST_STEM && words.some((word) => word.startsWith(hint)));
  const worth = hints.values().reduce((sum, hint) => sum + worthOf(hint), 0);
  const isSame = via !== "" && !via.includes("‹") && plain(via) === plain(service);
  return (isRunTogether(via, service) ? 2 * hints.size : worth) + Number(isSame);
}

/** Whether a host says nothing but the service's name, as `PAYMENT_HOST` does and `gatewayPaymentBase` does not. */
export const spellsOut = (via: string, service: string): boolean =>
  isRunTogether(via, service) ||
  (namingOf(via, service) > 0 && tellingWordsIn(withoutHolders(via)).every((word) => namingOf(word, service) > 0));

/** A service that spells out another host is not calling itself. */
export const isAway = (via: string): boolean => wordsOf(via.replace(HOLE, " ")).length > 0;
