import type { Term } from "../../syntax/sketch/form.ts";
import type { Found } from "../site.ts";
import { type Framework, nameOf, type Source } from "../source.ts";
import { bindingsOf } from "../values.ts";

const SUBSCRIBES = /^(?:AddSubscription|Subscribe(?:Async)?)$/;
const PUBLISHES = /^(?:Publish\w*|\w*(?:Save|Send|Raise|Emit)\w*Event\w*)$/i;
const CONSUMER = /\b(?:IConsumer|IHandleMessages)<(\w+)>/g;

/** The classes that a term is an instance of. */
function typesOf(term: Term | undefined, source: Source, line: number, depth = 0): string[] {
  const made = source.callIn(term);
  // A mapper is told the type that it makes, as in `order.Adapt<OrderPlaced>()`.
  if (made) return made.isNew ? [made.name] : (made.typeArgs?.slice(-1) ?? []);
  if (!term || typeof term !== "object" || depth > 3) return [];
  const options =
    "either" in term ? term.either : bindingsOf(nameOf(term) ?? "", { source, line }).map(({ value }) => value);
  return options.flatMap((option) => typesOf(option, source, line, depth + 1));
}

/** Buses on which a message's type is its topic, such as MassTransit and NServiceBus. */
export const eventBuses: Framework = {
  languages: /^csharp$/,
  words: [
    "AddSubscription",
    "Subscribe",
    "IConsumer",
    "IHandleMessages",
    "Publish",
    "PublishAsync",
    "IntegrationEvent",
    "IntegrationEvents",
    "Events",
  ],
  paths: /(?:Handler|Service|Controller|Api|Consumer|Worker)\w*\.cs$/,
  read(call, source) {
    const [type, handler] = call.typeArgs ?? [];
    if (type && SUBSCRIBES.test(call.name))
      return [
        source.site(call, { kind: "message", role: "server", name: type, via: "bus" }, handler && `${handler}.Handle`),
      ];
    if (!PUBLISHES.test(call.name) || /mediator/i.test(source.receiverText(call))) return [];
    const types = type ? [type] : typesOf(call.args[0]?.value, source, call.line);
    return types.map((name) => source.site(call, { kind: "message", role: "client", name, via: "bus" }));
  },
  readFile: ({ path, definitions }) =>
    definitions.flatMap((definition) =>
      [...(definition.kind === "class" ? definition.signature.matchAll(CONSUMER) : [])].map(
        ([, name = ""]): Found => ({
          kind: "message",
          role: "server",
          name,
          via: "bus",
          path,
          line: definition.line,
          end: definition.line,
          symbol: { path, definition },
        }),
      ),
    ),
};
