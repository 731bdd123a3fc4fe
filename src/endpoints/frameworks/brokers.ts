import { type Call, itemsOf, type Term } from "../../syntax/sketch/form.ts";
import { callersOf, parametersOf } from "../parameters.ts";
import { lastArgument } from "../routers.ts";
import type { Found } from "../site.ts";
import { argument, type Framework, nameOf, type Source } from "../source.ts";
import { textsOf } from "../texts.ts";
import { HOLE } from "../urls.ts";
import { givenTo, type Place, resolved, type Value } from "../values.ts";

const TOPIC =
  /^(?:topics?|topic_?Pattern|queues?|(?:queue|topic)_name|subject|channel|pattern|routing_?key|destination|value)$/i;

/** By broker: the words that show it is in use, and its calls, each with the position of the name among the arguments. */
const BROKERS: Record<string, { words: string[]; sends: Record<string, number>; receives: Record<string, number> }> = {
  kafka: {
    words:
      "kafka Kafka kafkajs sarama KafkaTemplate KafkaListener KafkaProducer KafkaConsumer confluent_kafka aiokafka rdkafka".split(
        " ",
      ),
    sends: {
      send: 0,
      send_and_wait: 0,
      produce: 0,
      ProduceAsync: 0,
      ProducerRecord: 0,
      ProducerMessage: -1,
      Writer: -1,
      WriterConfig: -1,
      SendTo: 0,
    },
    receives: {
      subscribe: 0,
      SubscribeTopics: 0,
      KafkaListener: 0,
      KafkaConsumer: 0,
      AIOKafkaConsumer: 0,
      ConsumePartition: 0,
      ReaderConfig: -1,
      Consume: 1,
    },
  },
  rabbitmq: {
    words:
      "amqp amqplib amqp091 pika aio_pika RabbitMQ rabbitmq RabbitTemplate RabbitListener BindingBuilder Bunny".split(
        " ",
      ),
    sends: {
      basic_publish: 1,
      basicPublish: 1,
      publish: 1,
      PublishWithContext: 2,
      BasicPublishAsync: 1,
      sendToQueue: 0,
      convertAndSend: -2,
    },
    receives: {
      consume: 0,
      basic_consume: 0,
      basicConsume: 0,
      BasicConsumeAsync: 0,
      RabbitListener: 0,
      queue_bind: 2,
      bindQueue: 2,
      QueueBind: 1,
    },
  },
  nats: {
    words: ["nats", "NATS", "Nats"],
    sends: { publish: 0, request: 0, PublishAsync: 0 },
    receives: { subscribe: 0, QueueSubscribe: 0, SubscribeSync: 0, SubscribeAsync: 0 },
  },
  redis: {
    words: ["redis", "Redis", "ioredis", "Jedis"],
    sends: { publish: 0, PublishAsync: 0, xadd: 0, convertAndSend: 0 },
    receives: { subscribe: 0, psubscribe: 0, PatternTopic: 0, ChannelTopic: 0, SubscribeAsync: 0 },
  },
  // Azure Service Bus speaks AMQP 1.0, so one queue may be reached by either's library.
  amqp1: {
    words: ["ServiceBusClient", "azservicebus", "NewSession", "rhea", "createPublisher", "createConsumer"],
    sends: {
      NewSender: 0,
      createSender: 0,
      get_queue_sender: 0,
      get_topic_sender: 0,
      open_sender: 0,
      createPublisher: 0,
    },
    receives: {
      NewReceiver: 0,
      NewReceiverForQueue: 0,
      NewReceiverForSubscription: 0,
      createReceiver: 0,
      CreateProcessor: 0,
      get_queue_receiver: 0,
      open_receiver: 0,
      createConsumer: 0,
    },
  },
  mqtt: {
    words: ["mqtt", "MQTT", "paho", "MqttClient"],
    sends: { publish: 0, publishAsync: 0 },
    receives: { subscribe: 0, subscribeAsync: 0 },
  },
  jms: { words: ["JmsTemplate", "JmsListener"], sends: { convertAndSend: 0, send: 0 }, receives: { JmsListener: 0 } },
  dapr: {
    words: ["dapr", "Dapr", "DaprClient"],
    sends: { publish: 1, publish_event: 1, PublishEventAsync: 1, publishEvent: 1 },
    receives: { subscribe: 1, Topic: 1, WithTopic: 1 },
  },
  nest: {
    words: ["ClientProxy", "ClientKafka", "MessagePattern", "EventPattern"],
    sends: { send: 0, emit: 0 },
    receives: { MessagePattern: 0, EventPattern: 0 },
  },
};

/** Much else has these names, or they take a topic only in some languages, so a call of one without a known topic is not counted as a message. */
const EVERYDAY_NAME = /^(?:send|request|emit|subscribe|consume|produce|Writer|Topic|KafkaConsumer)$/i;

const positionIn = (calls: Record<string, number>, name: string): number | undefined =>
  Object.entries(calls).find(([known]) => known.toLowerCase() === name.toLowerCase())?.[1];

function termOf(call: Call, source: Source, via: string, position: number): Term | undefined {
  const labelled = call.args.filter(
    ({ label }) => label && TOPIC.test(label) && (label !== "value" || call.isAnnotation),
  );
  const bound = source.calls.find(
    (each) => each.name === "QueueBinding" && each.line >= call.line && each.line <= call.end,
  );
  const key = labelled.find(({ label }) => /key/i.test(label ?? "")) ?? labelled[0];
  if (bound) return argument(bound, /^key$/);
  if (key) return key.value;
  if (position === -2) return argument(call, undefined, Math.min(1, call.args.length - 2));
  // Go's calls start with a context, and only its binding has the key before the exchange.
  const hasContext =
    position === 0 &&
    /^(?:ctx|context)$/.test(nameOf(call.args[0]?.value) ?? source.callIn(call.args[0]?.value)?.name ?? "");
  const isKeyLast = via === "rabbitmq" && /^queueBind/i.test(call.name) && source.language !== "go";
  const term = argument(call, /^(?:topics?|queue|cmd)$/i, position + Number(hasContext || isKeyLast));
  return itemsOf(term).find(({ label }) => label === "name")?.value ?? term;
}

/** RabbitMQ's clients give a queue's name back in what declaring it returns. */
function declaredQueues(term: Term | undefined, place: Place): Value[] {
  const [, holder] = /^(.+?)(?:\.method)?\.(?:Name|QueueName|queue)$/.exec(nameOf(term) ?? "") ?? [];
  return (holder ? resolved({ name: holder }, place) : []).flatMap(([value, at]): Value[] => {
    const call = at.source.callIn(value);
    const name = call && /^(?:queue_?declare|assertQueue)/i.test(call.name) ? argument(call, /^queue$/, 0) : undefined;
    return name ? [[name, at]] : [];
  });
}

/** A name that is known only in part, as `orders.${id}` is, has `{}` for the rest. */
const namesIn = (term: Term | undefined, place: Place): string[] =>
  [...declaredQueues(term, place), [term, place] as const]
    .flatMap(([value, at]) => textsOf(value, at))
    .map((text) =>
      text
        .replace(HOLE, "{}")
        .replaceAll("\\", "")
        .replace(/^\/queues\//, ""),
    )
    .filter((name) => /^(?:\w|[*#>+])[\w.:*>#/+?{}-]*$/.test(name));

/** A function that publishes to the topic that it is given counts where it is called. */
function wrapperSites(term: Term | undefined, call: Call, source: Source, via: string): Found[] {
  const around = source.functionAround(call.line);
  if (!around || !parametersOf(around, source.language).includes(nameOf(term) ?? "")) return [];
  return callersOf(around, source).flatMap(([other, outer]) => {
    const given = givenTo(around, source, outer, { source: other, line: outer.line, asksCallers: true });
    return namesIn(term, { source, line: call.line, given }).map((name) =>
      other.site(outer, { kind: "message", role: "client", name, via }),
    );
  });
}

export const brokers: Framework = {
  words: Object.values(BROKERS).flatMap(({ words }) => words),
  read(call, source) {
    // Spring's `BindingBuilder.bind(queue).to(exchange).with(key)`.
    if (call.name === "with" && source.receiverText(call).includes("BindingBuilder"))
      return namesIn(call.args[0]?.value, { source, line: call.line }).map((name) =>
        source.site(call, { kind: "message", role: "server", name, via: "rabbitmq" }),
      );
    for (const [via, { words, sends, receives }] of Object.entries(BROKERS)) {
      const sent = positionIn(sends, call.name);
      const position = sent ?? positionIn(receives, call.name);
      if (
        position === undefined ||
        !source.mentions(...words) ||
        /^(?:res|response|reply|socket|ws)\b/.test(source.receiverText(call))
      )
        continue;
      const term = termOf(call, source, via, position);
      const wrapped = sent === undefined ? [] : wrapperSites(term, call, source, via);
      if (wrapped.length > 0) return wrapped;
      const names = namesIn(term, { source, line: call.line, asksCallers: true });
      if (names.length > 0)
        return names.map((name) =>
          source.site(
            call,
            { kind: "message", role: sent === undefined ? "server" : "client", name, via },
            sent === undefined && nameOf(lastArgument(call)) && call.args.length > 1 ? lastArgument(call) : undefined,
          ),
        );
      if (!EVERYDAY_NAME.test(call.name) && term !== undefined && term !== "")
        return [source.site(call, { kind: "message", role: "client", name: "" })];
    }
    return [];
  },
};
