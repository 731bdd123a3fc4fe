import { expect, test } from "bun:test";
import { namesIn, openSystem } from "./support.ts";

test("addresses that reach a client through its constructor", async () => {
  const sketch = `
=== stock.py
import requests
class Stock:
    def __init__(self, base):
        self.base = base
    def count(self):
        return requests.get(self.base + "/count")
=== main.py
from stock import Stock
stock = Stock("http://stock/py")
=== store.ts
export class Store {
  constructor(private readonly http: Http, private root: string) {}
  all() { return this.http.get(\`\${this.root}/all\`); }
}
export class Books extends Store {
  constructor(http: Http) { super(http, "/ts"); }
}
=== a.go
package a
type Client struct { baseURL string }
func NewClient(address string) *Client { return &Client{baseURL: address} }
func (c *Client) All() { http.Get(c.baseURL + "/all") }
func main() { NewClient("http://x/go") }
=== A.java
class A {
  private String address;
  A(@Value("http://\${HOST}/java") String given) {
    this.address = given;
  }
  void f(RestTemplate rest) { rest.getForObject(address + "/all", String.class); }
}
`;
  expect(await namesIn("client", sketch)).toEqual(["GET /go/all", "GET /java/all", "GET /py/count", "GET /ts/all"]);
});

test("a base address from where the client is registered or made", async () => {
  const sketch = `
=== Program.cs
services.AddHttpClient<ITax, Tax>(c => c.BaseAddress = new Uri("http://tax/v2/"));
=== Tax.cs
class Tax(HttpClient client) {
  public void Rate() { client.GetAsync("rate"); }
}
=== IPetService.cs
interface IPetService {
  [Get("/pets/{id}")]
  Task One(int id);
}
=== two.js
const a = axios.create({ baseURL: "/a" });
const b = axios.create({ baseURL: "/b" });
a.get("/x");
b.get("/x");
`;
  expect(await namesIn("client", sketch)).toEqual(["GET /a/x", "GET /b/x", "GET /pets/{}", "GET /v2/rate"]);
});

test("URLs and methods in objects, here and in other files", async () => {
  const sketch = `
=== urls.js
module.exports = { carts: util.format("http://carts%s/carts", domain) };
=== a.js
const urls = require("./urls");
function drop(id) {
  const options = { uri: urls.carts + "/" + id, method: "DELETE" };
  request(options, done);
}
function save() {
  const init = { method: "PUT" };
  fetch("/save", init);
  axios.post("/links", { url: "/not/this" });
}
`;
  expect(await namesIn("client", sketch)).toEqual(["DELETE /carts/{}", "POST /links", "PUT /save"]);
});

test("a wrapper with a prefix of its own counts where it is called", async () => {
  const sketch = `
=== api.py
import requests
class Api:
    def get(self, path):
        return requests.get(f"http://shop/api/{path}")
    def one(self, id):
        return requests.get(f"http://shop/api/items/{id}")
    def orders(self):
        return self.get("orders/open")
`;
  expect(await namesIn("client", sketch)).toEqual(["GET /api/items/{}", "GET /api/orders/open"]);
});

test("a variable has the value that the deployment gives it", async () => {
  const sketch = `
=== compose.yml
services:
  web:
    environment:
      - ORDERS=http://orders:80/v1/orders
=== a.js
fetch(process.env.ORDERS, { method: "POST" });
`;
  expect(await namesIn("client", sketch)).toEqual(["POST /v1/orders"]);
});

test("forms, and the scripts of templates", async () => {
  const sketch = `
=== templates/cart.html
<!-- <form action="/old"> -->
<form method="POST" action="{{ base }}/cart/{{ item.id }}/drop"></form>
<form th:action="@{/find(q=\${q})}"></form>
<form action="#"></form>
<button hx-delete="/cart">Don't</button>
<script>
  fetch("{{ base }}/price/" + id);
  $.getJSON("/stock");
</script>
=== Pay.jsx
export const Pay = () => <form onSubmit={() => go()} action="/pay" method="post" />;
`;
  expect(await namesIn("client", sketch)).toEqual([
    "DELETE /cart",
    "GET /find",
    "GET /price/{}",
    "GET /stock",
    "POST /cart/{}/drop",
    "POST /pay",
  ]);
});

test("builders, curl, Net::HTTP and Kiota", async () => {
  const sketch = `
=== A.java
class A {
  void f() {
    HttpRequest.newBuilder(URI.create("http://a/built")).DELETE().build();
    client.target("http://a").path("jax").request().put(body);
    webClient.get().uri(b -> b.path("/web").build());
    cartClient.carts().byId(id).items().post(item);
  }
}
=== CartsRequestBuilder.java
class CartsRequestBuilder extends BaseRequestBuilder {}
=== a.php
<?php
function f() {
  $c = curl_init();
  curl_setopt($c, CURLOPT_URL, "http://a/curl");
  curl_setopt($c, CURLOPT_POST, true);
}
=== a.rb
Net::HTTP::Patch.new(URI("http://a/ruby"))
`;
  expect(await namesIn("client", sketch)).toEqual([
    "DELETE /built",
    "GET /web",
    "PATCH /ruby",
    "POST /carts/{}/items",
    "POST /curl",
    "PUT /jax",
  ]);
});

test("a wrapper named like every map's method takes only its own callers", async () => {
  const sketch = `
=== api.js
export function get(path) { return fetch("/api" + path); }
=== use.js
import { get } from "./api";
get("/mine");
=== other.js
function find(key) { return table.get(key); }
find("/theirs");
`;
  expect(await namesIn("client", sketch)).toEqual(["GET /api/mine"]);
});

test("addresses from the page's location, and from a Go call that may fail", async () => {
  const sketch = `
=== a.js
fetch(location.protocol + "//" + location.host + "/here");
=== a.go
package a
func f() {
	address, err := url.JoinPath(base, "/joined")
	http.Get(address)
}
`;
  expect(await namesIn("client", sketch)).toEqual(["GET /here", "GET /joined"]);
});

test("options that a wrapper spreads or unpacks, and Refit's base", async () => {
  const sketch = `
=== a.js
function timed(url, options) { return fetch(url, { ...options, signal }); }
function load({ id, path }) { return fetch(path); }
timed("/spread", { method: "PUT" });
load({ path: "/unpacked", id: 1 });
=== IPetApi.cs
interface IPetApi {
  [Get("/pets")]
  Task All();
}
=== Use.cs
class Use { void F() { RestService.For<IPetApi>("http://pets/v3"); } }
`;
  expect(await namesIn("client", sketch)).toEqual(["GET /unpacked", "GET /v3/pets", "PUT /spread"]);
});

test("a bundle is not read, even where comments keep it from looking minified", async () => {
  const bundle = `${"// A line of the licence of this library.\n".repeat(200)}${"a(b);".repeat(300)}fetch("/packed");`;
  expect(await namesIn("client", `=== lib.js\n${bundle}\n=== a.js\nfetch("/own");\n`)).toEqual(["GET /own"]);
});

test("constructors that hand their parameters on, from many callers, are followed only so far", async () => {
  const callers = (made) => Array.from({ length: 600 }, (_, at) => `  Object m${at}() { return new ${made}(url); }`);
  const chain = [0, 1, 2, 3, 4, 5].map(
    (at) => `=== C${at}.java
class C${at} {
  C${at}(String url) { ${at === 0 ? "restTemplate.getForObject(url, A.class);" : ""} }
${at === 0 ? "" : callers(`C${at - 1}`).join("\n")}
}
`,
  );
  expect(await namesIn("client", `${chain.join("")}=== a.js\nfetch("/own");\n`)).toEqual(["GET /own"]);
});

test("a URL may come from an arrow function, alone or in an imported object", async () => {
  const sketch = `=== urls.ts
export const urls = {
  list: () => base + "/items",
  one: (id: string): string =>
    \`\${base}/items/\${id}\`,
} as const
export const under = (path) => "/v2" + path;
=== a.ts
import { under, urls } from "./urls"
fetch(urls.list())
const url = urls.one(id)
fetch(url, { method: "PUT" })
fetch(under("/tags"))
`;
  expect(await namesIn("client", sketch)).toEqual(["GET /items", "GET /v2/tags", "PUT /items/{}"]);
});

test("a query may lack a route's prefix or add one, a constant may name a variable, and an unknown topic is told", async () => {
  await using system = openSystem({
    app: `=== a.js
app.post("/api/orders/:id/status", update);
=== a.go
package a
import amqp "github.com/rabbitmq/amqp091-go"
const HostVariable = "BROKER_HOST"
func send() {
	amqp.Dial(os.Getenv(HostVariable))
	channel.PublishWithContext(ctx, "", pick(), false, false, body)
}
`,
  });
  const namesFor = async (args) => (await system.endpoints(args)).rows.map(([, name]) => name);
  for (const query of ["POST /orders/{id}/status", "/shop/api/orders/7/status"])
    expect(await namesFor({ query })).toEqual(["POST /api/orders/{}/status"]);
  expect(await namesFor({ query: "GET /orders/7/status" })).toEqual([]);
  expect(await namesFor({ kind: "env" })).toEqual(["BROKER_HOST"]);
  expect((await system.endpoints({ kind: "message" })).partial).toEqual(["The topic is not known at a.go:6."]);
});

test("Go's constants and variables have their values in a group, and with a type", async () => {
  const app = `
=== go.mod
module shop
=== paths/paths.go
package paths
const (
	first = iota
	second
	Carts, Items = "/carts", "/items"
	Orders api.Path = "/orders"
)
var (
	pool  struct{ size int }
	hook  func(a int) error
	Users = users()
)
const Cards string = "/cards"
func users() string { return "/users" }
=== main.go
package main
import ("net/http"; "shop/paths")
func main() {
	http.Get("http://api" + paths.Carts)
	http.Get("http://api" + paths.Items)
	http.Get("http://api" + string(paths.Orders))
	http.Get("http://api" + paths.Users)
	http.Get("http://api" + paths.Cards)
}
`;
  expect(await namesIn("client", app)).toEqual(["GET /cards", "GET /carts", "GET /items", "GET /orders", "GET /users"]);
});

test("a declared queue has the name that it was given", async () => {
  await using system = openSystem({
    app: `
=== send.go
package main
import amqp "github.com/rabbitmq/amqp091-go"
func send(ch *amqp.Channel) {
	q, err := ch.QueueDeclare("jobs", false, false, false, false, nil)
	ch.PublishWithContext(ctx, "", q.Name, false, false, amqp.Publishing{})
}
=== work.js
const amqp = require("amqplib");
async function work(channel) {
  const declared = await channel.assertQueue("jobs");
  channel.consume(declared.queue, run);
}
`,
  });
  const { rows } = await system.endpoints({ kind: "message" });
  expect(rows.map(([, name, role, , file]) => [name, role, file])).toEqual([
    ["jobs", "server", "work.js"],
    ["jobs", "client", "send.go"],
  ]);
});

test("a wrapper that is a default export counts under whatever name it is imported", async () => {
  const sketch = `
=== util/send.js
export default async (input, init) => (await fetch(input, init)).json();
=== page.js
import load from "./util/send";
export const save = () => load("/api/notes", { method: "POST" });
`;
  expect(await namesIn("client", sketch)).toEqual(["POST /api/notes"]);
});
