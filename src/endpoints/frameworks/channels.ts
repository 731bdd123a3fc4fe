import { setting } from "../settings.ts";
import type { Framework } from "../source.ts";
import { textsOf } from "../texts.ts";
import { isKnown } from "../urls.ts";

const BINDINGS = "spring.cloud.stream.bindings";

/** Code that names a channel, whose topic is in the config: MicroProfile Reactive Messaging and Spring Cloud Stream. */
export const channels: Framework = {
  languages: ["jvm"],
  words: ["Incoming", "Outgoing", "Channel", "StreamBridge", "Consumer", "Function", "Supplier"],
  read(call, source) {
    const at = (role: "server" | "client", name: string | undefined, via: string) =>
      name && isKnown(name) ? [source.site(call, { kind: "message", role, name, via })] : [];
    if (call.name === "Bean") {
      const bean = source.annotated(call)?.shortName;
      return [
        ...at("server", setting(`${BINDINGS}.${bean}-in-0.destination`, source), "stream"),
        ...at("client", setting(`${BINDINGS}.${bean}-out-0.destination`, source), "stream"),
      ];
    }
    const isBridged = call.name === "send" && /bridge/i.test(source.receiverText(call));
    if (!isBridged && !(call.isAnnotation && /^(?:Incoming|Outgoing|Channel)$/.test(call.name))) return [];
    const [channel] = textsOf(call.args[0]?.value, { source, line: call.line });
    if (isBridged) return at("client", setting(`${BINDINGS}.${channel}.destination`, source) ?? channel, "stream");
    // A channel with no connector stays inside its process.
    return (call.name === "Channel" ? ["incoming", "outgoing"] : [call.name.toLowerCase()]).flatMap((direction) => {
      const option = (name: string) => setting(`mp.messaging.${direction}.${channel}.${name}`, source);
      const via = (option("connector") ?? (option("topic") && "kafka"))?.replace("smallrye-", "");
      return via ? at(direction === "incoming" ? "server" : "client", option("topic") ?? channel, via) : [];
    });
  },
};
