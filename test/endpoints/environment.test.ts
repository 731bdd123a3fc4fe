import { expect, test } from "bun:test";
import { openSystem } from "./support.ts";

async function namesOf(kind, app) {
  await using system = openSystem({ app });
  return (await system.endpoints({ kind })).rows.map(([, name, role]) => `${name} ${role}`).sort();
}

test("variables that libraries read into settings", async () => {
  const app = `
=== settings.py
from pydantic_settings import BaseSettings
class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="app_")
    db_url: str
    other: str = Field(alias="PY_ALIAS")
class Item(BaseModel):
    title: str
DEBUG = env.bool("PY_DEBUG")
=== config.go
package main
type Config struct {
	Port int \`env:"GO_PORT,required" envDefault:"1"\`
	Name string \`json:"NAME"\`
}
=== args.rs
struct Args {
    #[arg(long, env = "RS_TOKEN")]
    token: String,
}
=== App.java
import org.springframework.beans.factory.annotation.Value;
class App {
  @Value("\${JAVA_HOST:localhost}") String host;
  @Value("\${app.name}") String name;
  String mode = System.getenv().getOrDefault("JAVA_MODE", "dev");
}
=== application.yml
url: jdbc://\${YML_HOST:localhost}/db
=== compose.yml
services:
  web:
    image: web:\${TAG}
=== main.ts
const [secret, port] = [configService.get<string>("TS_SECRET"), configService.get("app.port")];
`;
  const names = "APP_DB_URL GO_PORT JAVA_HOST JAVA_MODE PY_ALIAS PY_DEBUG RS_TOKEN TS_SECRET YML_HOST".split(" ");
  expect(await namesOf("env", app)).toEqual(names.map((name) => `${name} client`));
});

test("topics in records and message structs, and BullMQ's queues", async () => {
  const app = `
=== Send.java
class Send {
  void send() { producer.send(new ProducerRecord<>("java", key, value)); }
}
=== send.go
package main
import "github.com/segmentio/kafka-go"
func send() { writer.WriteMessages(ctx, kafka.Message{Topic: "go"}, kafka.Message{Value: body}) }
=== jobs.ts
import { Queue, Worker } from "bullmq";
new Queue("mail");
new Worker("mail", run);
`;
  expect(await namesOf("message", app)).toEqual(["go client", "java client", "mail client", "mail server"]);
});
