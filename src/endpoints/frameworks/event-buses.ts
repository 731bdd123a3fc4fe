import type { Call, Term } from "../../syntax/sketch/form.ts";
import type { Found } from "../site.ts";
import { type Framework, nameOf, type Source } from "../source.ts";
import { bindingsOf } from "../values.ts";

const SUBSCRIBES = /^(?:AddSubscription|Subscribe(?:Event|Command)?(?:Async)?)$/;
const PUBLISHES = /^(?:Publish\w*|\w*(?:Save|Send|Raise|Emit)\w*Event\w*)$/i;
const MESSAGE_TYPE = /^(?:message|event)(?:Type|Name)$/i;
const HANDLES = /^(?:Handle|Consume|Process|On[A-Z])/;
const CONSUMER = /\b(?:IConsumer|IHandleMessages)<(\w+)>/g;

/** The class that a factory or a mapper of the project's own says that it returns. */
function returnedType(call: Call, source: Source): string[] {
  const called = source.calleeOf(call);
  const type = new RegExp(`\\b([A-Z]\\w*) ${RegExp.escape(call.name)}\\(`).exec(
    called?.definition.signature ?? "",
  )?.[1];
  // An interface does not say which message it is.
  return type && !/^(?:I[A-Z]|Task$)/.test(type) ? [type] : [];
}

/** The classes that a term is an instance of. */
function typesOf(term: Term | undefined, source: Source, line: number, depth = 0): string[] {
  const made = source.callIn(term);
  // A mapper is told the type that it makes, as in `order.Adapt<OrderPlaced>()`.
  if (made) return made.isNew ? [made.name] : (made.typeArgs?.slice(-1) ?? returnedType(made, source));
  if (!term || typeof term !== "object" || depth > 3) return [];
  const options =
    "either" in term ? term.either : bindingsOf(nameOf(term) ?? "", { source, line }).map(({ value }) => value);
  return options.flatMap((option) => typesOf(option, source, line, depth + 1));
}

/** Buses on which a message's type is its topic, such as MassTransit and NServiceBus. */
export const eventBuses: Framework = {
  languages: ["csharp"],
  words: [
    "AddSubscription",
    "Subscribe",
    "SubscribeEvent",
    "SubscribeCommand",
    "IConsumer",
    "IHandleMessages",
    "Publish",
    "PublishAsync",
    "messageType",
    "eventType",
    "eventName",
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
    // A consumer that is given every message, and tells them apart by the name of their type.
    const [text, around] = [call.args[0]?.value, source.functionAround(call.line)?.shortName ?? ""];
    if (
      call.name === "case" &&
      typeof text === "string" &&
      MESSAGE_TYPE.test(nameOf(call.receiver) ?? "") &&
      HANDLES.test(around)
    )
      return [source.site(call, { kind: "message", role: "server", name: text, via: "bus" })];
    if (!PUBLISHES.test(call.name) || /mediator/i.test(source.receiverText(call))) return [];
    const types = type
      ? [type]
      : (call.args
          .map(({ value }) => typesOf(value, source, call.line))
          .slice(0, 2)
          .find((some) => some.length > 0) ?? []);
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
