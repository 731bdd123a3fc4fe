import { expect, test } from "bun:test";
import { namesIn } from "./support.ts";

/** Each path ends in `/ok`, and is requested once. */
async function expectEveryPath(sketch) {
  const written = [...sketch.matchAll(/\/(\w+)\/ok\b/g)].map(([, name]) => `/${name}/ok`);
  const found = await namesIn("client", sketch);
  expect(found.map((name) => name.split(" ")[1]).sort()).toEqual(written.sort());
}

test("TypeScript's enums, objects, fields and getters hold paths", () =>
  expectEveryPath(`
=== app.ts
import axios from "axios";
enum Paths { A = "/enum/ok" }
const routes = { user: { list: "/nested/ok", show: "/unpacked/ok", edit: "/renamed/ok" } } as const;
const typed: Record<string, string> = { x: "/record/ok" };
const { show, edit: change } = routes.user;
class Service {
  private static readonly URL: string = "/static/ok";
  readonly #path = "/private/ok";
  get base() {
    return "/getter/ok";
  }
  load() {
    axios.get(Service.URL);
    axios.get(this.#path);
    axios.get(this.base);
  }
}
axios.get(Paths.A);
axios.get(routes.user.list);
axios.get(typed.x);
axios.get(show);
axios.get(change);
`));

test("Python's enums, tuples, properties and wrapped literals hold paths", () =>
  expectEveryPath(`
=== app.py
import requests
class Paths(str, Enum):
    A = "/enum/ok"
FIRST, SECOND = "/first/ok", "/second/ok"
WRAPPED = ("http://h"
           "/wrapped/ok")
class Client:
    @property
    def base(self):
        return "http://h/property/ok"
    def load(self):
        requests.get(f"{self.base}")
def load():
    requests.get("http://h" + Paths.A.value)
    requests.get("http://h" + FIRST)
    requests.get("http://h" + SECOND)
    requests.get(WRAPPED)
`));

test("members of one expression hold paths in C#, Kotlin and Ruby", () =>
  expectEveryPath(`
=== Routes.cs
static class Routes {
  public static string List => "/property/ok";
  public static string Show { get; } = "/initial/ok";
  public static string Edit(int id) => $"/method/ok";
}
=== Client.cs
using System.Net.Http;
class Client {
  async Task Load(HttpClient http) {
    await http.GetAsync(Routes.List);
    await http.GetAsync(Routes.Show);
    await http.GetAsync(Routes.Edit(1));
  }
}
=== Load.kt
import io.ktor.client.HttpClient
object Routes {
  val List: String get() = "/getter/ok"
  val Show by lazy { "/lazy/ok" }
  fun edit(id: Int): String = "/function/ok"
}
suspend fun load(client: HttpClient) {
  client.get("http://h" + Routes.List)
  client.get("http://h" + Routes.Show)
  client.get("http://h" + Routes.edit(1))
}
=== client.rb
class Client
  def base
    "/implicit/ok"
  end
  def load
    Faraday.get("http://h#{base}")
  end
end
`));

test("PHP's and Rust's constants hold paths", () =>
  expectEveryPath(`
=== app.php
<?php
define('LISTING', '/defined/ok');
class Api {
  private static string $show = '/late/ok';
  function load(Client $client) {
    $client->get(LISTING);
    $client->get(static::$show);
  }
}
=== app.rs
static LISTING: &'static str = "http://h/lifetime/ok";
async fn load(client: reqwest::Client) {
  client.get(LISTING).send();
}
`));

test("a URL may be joined from its segments", async () => {
  const app = `
=== app.js
fetch(["/array", id, "all"].join("/"));
fetch("/concat/".concat(id));
=== app.py
import requests
requests.get("/".join(["http://h", "list", id]))
=== App.java
class App {
  void load(RestTemplate rest) {
    rest.getForObject(String.join("/", "http://h", "static", id), Item.class);
  }
}
`;
  expect(await namesIn("client", app)).toEqual([
    "GET /array/{}/all",
    "GET /concat/{}",
    "GET /list/{}",
    "GET /static/{}",
  ]);
});

test("one client's base address is not another's", async () => {
  const app = `
=== app.js
import axios from "axios";
const api = axios.create({ baseURL: "/api" });
api.get("/made");
axios.get("/plain");
navigator.sendBeacon("/beacon", body);
=== defaults.js
import axios from "axios";
axios.defaults.baseURL = "/v2";
axios.get("/all");
=== app.py
import httpx, requests
def load():
    with httpx.Client(base_url="http://h/one") as first:
        first.get("/a")
    with httpx.Client(base_url="http://h/two") as second:
        second.get("/b")
`;
  expect(await namesIn("client", app)).toEqual([
    "GET /api/made",
    "GET /one/a",
    "GET /plain",
    "GET /two/b",
    "GET /v2/all",
    "POST /beacon",
  ]);
});

test("a constant of another language is not meant", async () => {
  const app = `
=== paths.py
ORDERS = "/python/orders"
=== app.js
fetch(ORDERS);
`;
  expect(await namesIn("client", app)).toEqual([]);
});

test("a base class requests what each subclass names, where that is served", async () => {
  const app = `
=== base.ts
export abstract class Crud {
  abstract baseRoute: string;
  abstract itemRoute(id: string): string;
  list(page: number) {
    return this.http.get(withQuery(this.baseRoute, { page }));
  }
  copy(id: string) {
    return this.http.post(\`\${this.itemRoute(id)}/copy\`);
  }
}
=== books.ts
import { Crud } from "./base";
const routes = { book: (id: string) => \`/books/\${id}\` };
export class Books extends Crud {
  baseRoute = "/books";
  itemRoute = routes.book;
}
export class Pens extends Crud {
  baseRoute = "/pens";
  itemRoute(id: string) {
    return \`/pens/\${id}\`;
  }
}
=== app.py
from fastapi import APIRouter
class UserRouter(APIRouter): ...
router = UserRouter(prefix="/books")
@router.get("")
def books(): ...
@router.post("/{id}/copy")
def copy(): ...
pens = make_router(prefix="/pens")
@pens.post("/{id}/copy")
def copy_pen(): ...
`;
  expect(await namesIn("client", app)).toEqual(["GET /books", "POST /books/{}/copy", "POST /pens/{}/copy"]);
});
