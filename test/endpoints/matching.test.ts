import { expect, test } from "bun:test";
import { openSystem } from "./support.ts";

/** Each client as its line, the endpoint that it reaches, that one's service and the confidence. */
async function linksIn(projects, kind) {
  await using system = openSystem(projects);
  const { rows } = await system.endpoints({ kind, role: "client" });
  return rows.map(([, name, , , , line, , , service, confidence]) => `${line} ${name} ${service} ${confidence}`).sort();
}

const GATEWAYS = {
  "nginx's rewrite":
    "=== nginx.conf\nlocation /shop/ {\n rewrite ^/shop/(.*) /v1/$1 break;\n proxy_pass http://orders;\n}",
  "Spring's RewritePath": `=== application.yml
spring:
  cloud:
    gateway:
      routes:
        - id: a
          uri: lb://orders
          predicates:
            - Path=/shop/**
          filters:
            - RewritePath=/shop/(?<rest>.*), /v1/$\\{rest}`,
  Zuul: "=== application.yml\nzuul:\n  routes:\n    orders:\n      path: /shop/**",
  YARP: `=== appsettings.json
{ "ReverseProxy": {
  "Routes": {
    "a": { "ClusterId": "orders-cluster", "Match": { "Path": "/shop/{**rest}" },
      "Transforms": [{ "PathPattern": "/v1/{**rest}" }] }
} } }`,
  Ocelot: `=== ocelot.json
{ "Routes": [{ "DownstreamPathTemplate": "/v1/{all}", "DownstreamHostAndPorts": [{ "Host": "orders" }],
  "UpstreamPathTemplate": "/shop/{all}" }] }`,
  "a dev server": `=== vue.config.js
module.exports = { devServer: { proxy: { "/shop": { target: "http://orders:80", pathRewrite: { "^/shop": "/v1" } } } } };`,
  "http-proxy-middleware": `=== server.js
app.use("/shop", createProxyMiddleware({ target: "http://orders", pathRewrite: { "^/shop": "/v1" } }));`,
};

test.each(Object.keys(GATEWAYS))("a request is followed through %s", async (name) => {
  const path = name === "Zuul" ? "/shop/v1/open" : "/shop/open";
  const projects = {
    web: `=== a.js\nfetch("${path}");\n${GATEWAYS[name]}\n`,
    orders: '=== a.js\napp.get("/v1/open", show);\n',
  };
  expect(await linksIn(projects, "http")).toEqual(["1 GET /v1/open orders exact"]);
});

test("a page's request goes to its own service, and a missing /api makes a link only likely", async () => {
  const shop = `
=== web/Dockerfile
=== web/a.js
app.post("/login", enter);
=== web/login.html
<form method="post" action="/login"></form>
<script>fetch("/tags");
fetch("/api/v2/tags");</script>
=== auth/Dockerfile
=== auth/a.js
app.post("/login", enter);
app.get("/api/v1/tags", list);
`;
  expect(await linksIn({ shop }, "http")).toEqual([
    "1 POST /login web exact",
    "2 GET /api/v1/tags auth likely",
    "3 GET /api/v2/tags null exact",
  ]);
});

test("a subscription's wildcards follow its broker's rules", async () => {
  const app = `
=== rabbit.py
import pika
channel.queue_bind(exchange="x", queue="q", routing_key="order.*")
channel.queue_bind(exchange="x", queue="q", routing_key="order.#")
channel.basic_publish(exchange="x", routing_key="order.paid", body=b)
channel.basic_publish(exchange="x", routing_key=f"order.{id}.sent", body=b)
=== home.js
const mqtt = require("mqtt");
client.subscribe("home/+/heat");
client.publish("home/hall/heat", "1");
client.publish("home/hall/a/heat", "1");
`;
  expect(await linksIn({ app }, "message")).toEqual([
    "3 home/+/heat app exact",
    "4 home/hall/a/heat null exact",
    "4 order.# app exact",
    "4 order.* app exact",
    "5 order.# app exact",
  ]);
});

test("a request to another host does not reach the caller's own route of that path", async () => {
  const web = '=== a.js\napp.get("/cards", () => fetch("http://wallet/cards"));\n';
  expect(await linksIn({ web }, "http")).toEqual(["1 GET /cards null exact"]);
});

test("channels are joined by the topics that their config gives them", async () => {
  const app = `
=== application.properties
mp.messaging.outgoing.out.topic=paid
mp.messaging.incoming.in.topic=paid
spring.cloud.stream.bindings.ship-in-0.destination=sent
=== A.java
class A {
  @Outgoing("out") String make() { return ""; }
  @Incoming("in") void take(String s) {}
  @Outgoing("local") String keep() { return ""; }
  void f() { streamBridge.send("sent", 1); }
  @Bean Consumer<String> ship() { return null; }
}
`;
  expect(await linksIn({ app }, "message")).toEqual(["2 paid app exact", "5 sent app exact"]);
});

test("a queue's name is followed through parameters, and a publisher's wrapper counts where it is called", async () => {
  const app = `
=== a.go
package a
func listen(ctx context.Context, queue string) {
	session, err := conn.NewSession(ctx, nil)
	session.NewReceiver(ctx, "/queues/"+queue, nil)
}
func main() { listen(ctx, "jobs") }
=== a.js
const bus = new ServiceBusClient(address);
function enqueue(queue) { bus.createSender(queue); }
enqueue("jobs");
`;
  expect(await linksIn({ app }, "message")).toEqual(["3 jobs app exact"]);
});

test("a consumer that switches on a message's type", async () => {
  const app = `
=== PayWorker.cs
class PayWorker {
  void Handle(string messageType) {
    switch (messageType) { case "Paid": break; }
  }
  static Paid Make() { return null; }
  void Pay() {
    var e = Make();
    bus.PublishMessageAsync(e.Type, e);
  }
}
`;
  expect(await linksIn({ app }, "message")).toEqual(["8 Paid app exact"]);
});

test("among services that share a word, the one that the host names best is meant", async () => {
  const route = '=== a.js\napp.get("/items", list);\n';
  const projects = { "car-stock": route, "toy-stock": route, web: '=== a.js\nfetch(TOY_STOCK_URL + "/items");\n' };
  expect(await linksIn(projects, "http")).toEqual(["1 GET /items toy-stock exact"]);
});

test("another project's gateway takes a request only from a project that it leads to several routes", async () => {
  const projects = {
    edge: "=== nginx.conf\nlocation /api/ { proxy_pass http://shop/; }\n",
    shop: '=== a.js\napp.get("/cart", show);\napp.get("/stock", show);\n',
    web: '=== a.js\nfetch("/api/cart");\nfetch("/api/stock");\n',
    whole: '=== a.js\napp.get("/api/cart", show);\n\nfetch("/api/cart");\n',
    stranger: '=== a.js\n\n\n\nfetch("/api/stock");\n',
  };
  expect(await linksIn(projects, "http")).toEqual([
    "1 GET /cart shop exact",
    "2 GET /stock shop exact",
    "3 GET /api/cart whole exact",
    "4 GET /stock shop name",
  ]);
});

test("words that only fill another project's parameters do not tie the two together", async () => {
  const projects = {
    book: '=== a.js\napp.get("/contacts/:id", show);\napp.post("/contacts/:id", save);\n',
    web: '=== a.js\naxios.get("/contacts/findAll");\nfetch("/contacts/create", { method: "POST" });\n',
  };
  expect((await linksIn(projects, "http")).filter((link) => !link.endsWith(" name"))).toEqual([]);
});

test("a route of the same project beats another project that a variable happens to name", async () => {
  const route = 'app.get("/api/orders", list);\n';
  const projects = {
    shop: `=== sales/Dockerfile\n=== sales/a.js\n${route}=== a.js\nfetch(ORDERS_URL + "/api/orders");\n`,
    orders: `=== a.js\n${route}`,
  };
  expect(await linksIn(projects, "http")).toEqual(["1 GET /api/orders sales exact"]);
});

test("another project's service that lacks most of what is asked of a host is only its namesake", async () => {
  const projects = {
    user: '=== a.js\napp.get("/register", form);\n',
    web: '=== a.js\nfetch("http://user/register");\nfetch("http://user/cards");\nfetch("http://user/addresses");\n',
  };
  expect(await linksIn(projects, "http")).toContain("1 GET /register user name");
});

test("a variable names its host when it is unpacked, or has this machine as its default", async () => {
  const projects = {
    web: `=== a.js\nconst { TAX_ADDR = "" } = process.env;\nfetch(TAX_ADDR + "/rate");\n`,
    bot: `=== a.py\nrequests.get(f"http://{os.getenv('TAX_HOST', '0.0.0.0')}:80/rate")\n`,
    tax: '=== a.js\napp.get("/rate", show);\n',
  };
  expect(await linksIn(projects, "http")).toEqual(["1 GET /rate tax exact", "2 GET /rate tax exact"]);
});

test("the end of a path does not match a route by its parameters alone", async () => {
  const projects = {
    web: '=== a.js\nfetch(CART_URL + "/verify");\n',
    cart: '=== a.js\napp.get("/items/:id", show);\n',
  };
  expect(await linksIn(projects, "http")).toEqual(["1 GET /verify null exact"]);
});

test("a typed subscription to an event or a command", async () => {
  const app =
    "=== A.cs\nclass A {\n  void F() {\n    bus.SubscribeEvent<Paid>();\n    bus.PublishAsync(new Paid());\n  }\n}\n";
  expect(await linksIn({ app }, "message")).toEqual(["4 Paid app exact"]);
});

test("a request that only ends in a route's path is named, and is no row", async () => {
  await using system = openSystem({
    app: `=== server.js
const app = require("express")();
app.put("/orders/:id/cancel", cancel);
=== page.js
fetch(\`/o/orders/\${id}/cancel\`, { method: "PUT" });
fetch(\`/o/orders/\${id}/ship\`, { method: "PUT" });
`,
  });
  const { rows, partial } = await system.endpoints({ query: "PUT /orders/7/cancel" });
  expect(rows.map(([, , role]) => role)).toEqual(["server"]);
  expect(partial).toEqual(["With a prefix that no known gateway strips: PUT /o/orders/{}/cancel at app page.js:1."]);
});
