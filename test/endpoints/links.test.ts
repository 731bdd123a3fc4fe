import { afterAll, expect, test } from "bun:test";
import { impact } from "../../src/tools/impact.ts";
import { insight } from "../../src/tools/insight.ts";
import { query } from "../../src/tools/query.ts";
import { trace } from "../../src/tools/trace.ts";
import { writeFiles } from "../support/scratch.ts";
import { openSystem } from "./support.ts";

const system = openSystem({
  orders: `
=== app.py
import os
from kafka import KafkaProducer
@app.get("/orders/{id}")
def show(id): return os.environ["ORDERS_DB"]
@app.get("/health")
def health(): producer.send("order.placed", b"")
=== compose.yml
services:
  orders:
    environment:
      - ORDERS_DB=x
=== .github/workflows/ci.yml
env:
  ORDERS_DB: y
=== stock.proto
message Item { string sku = 1; }
message Ask { Item item = 1; }
message Other { string a = 1; }
service Stock { rpc Reserve(Ask) returns (Other); }
`,
  web: `
=== ui.js
fetch(\`/shop/orders/\${id}\`);
fetch("http://orders:80/health");
fetch("https://example.com/orders/1");
fetch(someUrl);
const stub = new StockClient(address);
stub.reserve({});
=== default.conf
location /shop/ { proxy_pass http://orders/; }
`,
  stock: `
=== main.go
package main
import "github.com/segmentio/kafka-go"
type server struct{ pb.UnimplementedStockServer }
func (s *server) Reserve(ctx context.Context, in *pb.Ask) (*pb.Other, error) { return nil, nil }
func main() { kafka.NewReader(kafka.ReaderConfig{Topic: "order.placed"}) }
`,
  unrelated: `
=== a.js
app.get("/health", (req, res) => {});
fetch("/orders/7");
`,
});
afterAll(() => system[Symbol.asyncDispose]());

const endsOf = async (args) =>
  (await system.endpoints(args)).rows.map(
    ([, , role, project, file, line, , , , confidence]) => `${role} ${project}/${file}:${line} ${confidence}`,
  );

test("a concrete URL finds both ends, through a gateway; an unrelated project's request is only a guess", async () => {
  expect(await endsOf({ query: "GET /orders/7", project: "orders" })).toEqual([
    "server orders/app.py:3 exact",
    "client unrelated/a.js:2 name",
    "client web/ui.js:1 exact",
  ]);
});

test("the host chooses between services that share a path", async () => {
  expect(await endsOf({ query: "/health" })).toEqual([
    "server orders/app.py:5 exact",
    "client web/ui.js:2 likely",
    "server unrelated/a.js:1 exact",
  ]);
});

test("RPCs, topics and variables", async () => {
  expect(await endsOf({ kind: "rpc" })).toEqual(["server stock/main.go:4 exact", "client web/ui.js:6 likely"]);
  expect(await endsOf({ kind: "message" })).toEqual(["server stock/main.go:5 exact", "client orders/app.py:6 likely"]);
  expect(await endsOf({ kind: "env" })).toEqual([
    "server orders/compose.yml:4 exact",
    "server orders/.github/workflows/ci.yml:2 exact",
    "client orders/app.py:4 exact",
  ]);
});

test("a variable is read through a project's own helper too", async () => {
  await using own = openSystem({
    app: '=== a.go\npackage a\nfunc f() { mustEnv(&port, "HTTP_PORT") }\nfunc mustEnv(to *string, key string) { *to = os.Getenv(key) }\n',
  });
  expect((await own.endpoints()).rows.map(([, name, role]) => `${name} ${role}`)).toEqual(["HTTP_PORT client"]);
});

test("outside hosts are unmatched, and unknown URLs are counted", async () => {
  const { rows, unresolved, partial } = await system.endpoints({ view: "unmatched", project: "web" });
  expect(rows.map(([, name]) => name)).toEqual(["GET example.com/orders/1"]);
  expect([unresolved, partial]).toEqual([1, ["The URL is not known at ui.js:4."]]);
});

test("services is who talks to whom", async () => {
  expect((await system.endpoints({ view: "services" })).rows.map((row) => row.slice(0, 3).join(" "))).toEqual([
    "orders stock message",
    "web orders http",
    "web stock rpc",
  ]);
});

test("trace and impact cross the links, also from a field of a message", async () => {
  const placesOf = ({ rows }) => rows.map(([project, file]) => `${project}/${file}`).sort();
  expect(placesOf(await system.run(trace, { symbol: "show", project: "orders" }))).toEqual(["web/ui.js"]);
  expect(placesOf(await system.run(trace, { symbol: "Stock.Reserve" }))).toEqual(["stock/main.go", "web/ui.js"]);
  const { rows } = await system.run(impact, { project: "orders", symbol: "Item.sku" });
  expect(placesOf({ rows: rows.filter(([, , reason]) => reason === "endpoint") })).toEqual([
    "stock/main.go",
    "web/ui.js",
  ]);
});

test("an edit to either end shows in the next call", async () => {
  writeFiles(`${system.root}/web`, { "late.js": 'fetch("http://orders/orders/9");\n' });
  expect(await endsOf({ query: "GET /orders/7", project: "orders" })).toContain("client web/late.js:1 exact");
});

test("query answers a question about a path from its two ends", async () => {
  const { route, rows } = await system.run(query, { query: "who calls GET /orders/7?", project: "orders" });
  expect([
    route,
    rows.slice(0, 1).map(([, file, , , symbol]) => `${file} ${symbol}`),
    rows.some(([, file]) => file === "ui.js"),
  ]).toEqual(["graph", ["app.py show"], true]);
});

test("the overview of a system says who calls whom", async () => {
  await using own = openSystem({
    shop: `
=== cart/Dockerfile
=== cart/a.js
app.get("/items", (req, res) => fetch("http://tax/rate"));
=== tax/Dockerfile
=== tax/a.js
app.get("/rate", (req, res) => {});
`,
  });
  const { sections } = await own.run(insight, { project: "shop" });
  expect(sections.find(({ name }) => name === "services").rows).toEqual([["cart", "tax"]]);
});
