import { lastArgument } from "../routers.ts";
import { argument, type Framework, nameOf } from "../source.ts";
import { isKnown, textsOf } from "../texts.ts";

const TOPIC = /^(?:topics?|queues?|subject|channel|pattern|routing_?key|destination|value)$/i;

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
    words: "amqp amqplib amqp091 pika aio_pika RabbitMQ rabbitmq RabbitTemplate RabbitListener Bunny".split(" "),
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
    sends: { publish: 0, PublishAsync: 0, xadd: 0 },
    receives: { subscribe: 0, psubscribe: 0, SubscribeAsync: 0 },
  },
  nest: {
    words: ["ClientProxy", "ClientKafka", "MessagePattern", "EventPattern"],
    sends: { send: 0, emit: 0 },
    receives: { MessagePattern: 0, EventPattern: 0 },
  },
};

const positionIn = (calls: Record<string, number>, name: string): number | undefined =>
  Object.entries(calls).find(([known]) => known.toLowerCase() === name.toLowerCase())?.[1];

export const brokers: Framework = {
  languages: /./,
  words: Object.values(BROKERS).flatMap(({ words }) => words),
  read(call, source) {
    for (const [via, { words, sends, receives }] of Object.entries(BROKERS)) {
      const sent = positionIn(sends, call.name);
      const position = sent ?? positionIn(receives, call.name);
      if (
        position === undefined ||
        !source.mentions(...words) ||
        /^(?:res|response|reply|socket|ws)\b/.test(source.receiverText(call))
      )
        continue;
      const at =
        position === -2
          ? call.args.length - 2
          : position + Number(position === 0 && nameOf(call.args[0]?.value) === "ctx");
      const term =
        call.args.find(({ label }) => label && TOPIC.test(label) && (label !== "value" || call.isAnnotation))?.value ??
        argument(call, /^(?:topics?|cmd)$/i, at);
      const names = textsOf(term, { source, line: call.line }).filter(
        (text) => isKnown(text) && /^[\w.:*>#/-]+$/.test(text),
      );
      if (names.length > 0)
        return names.map((name) =>
          source.site(
            call,
            { kind: "message", role: sent === undefined ? "server" : "client", name, via },
            sent === undefined && nameOf(lastArgument(call)) && call.args.length > 1 ? lastArgument(call) : undefined,
          ),
        );
    }
    return [];
  },
};
