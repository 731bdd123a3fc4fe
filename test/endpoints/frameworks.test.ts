import { expect, test } from "bun:test";
import { namesIn, openSystem } from "./support.ts";

test("Express, with routers mounted from other files", async () => {
  const sketch = `
=== app.js
const app = express();
const shop = require("./shop");
app.use("/v1", shop);
app.get("env");
app.route("/ping").get(ping).post(ping);
=== shop.js
const router = express.Router();
router.get("/items/:id", auth, (req, res) => cache.get("/x", 1));
module.exports = router;
`;
  expect(await namesIn("server", sketch)).toEqual(["GET /ping", "GET /v1/items/{}", "POST /ping"]);
});

test("Fastify and Hono", async () => {
  const sketch = `
=== a.ts
import { books } from "./books";
const app = new Hono().basePath("/api");
app.route("/books", books);
fastify.register(async (instance) => { instance.put("/me", h); }, { prefix: "/users" });
fastify.route({ method: "DELETE", url: "/all", handler: h });
=== books.ts
export const books = new Hono();
books.post("/", (c) => c.text("a"));
`;
  expect(await namesIn("server", sketch)).toEqual(["DELETE /all", "POST /api/books", "PUT /users/me"]);
});

test("NestJS and Next.js", async () => {
  const sketch = `
=== src/main.ts
app.setGlobalPrefix("api");
=== src/cats.ts
@Controller("cats")
export class Cats {
  @Get(":id")
  one() {}
}
=== app/(shop)/cart/[id]/route.ts
export async function DELETE() {}
`;
  expect(await namesIn("server", sketch)).toEqual(["DELETE /cart/{}", "GET /api/cats/{}"]);
});

test("Flask and FastAPI", async () => {
  const sketch = `
=== conf.py
PREFIX = "/v2"
=== main.py
from conf import PREFIX
from pets import router
import blog
from blog import bp
app.include_router(router, prefix=PREFIX)
app.register_blueprint(bp, url_prefix="/news")
=== pets.py
router = APIRouter(prefix="/pets")
@router.get("/{id}")
def one(id): pass
=== blog.py
from flask import Blueprint
bp = Blueprint("blog", __name__, url_prefix="/blog")
@bp.route("/<int:id>", methods=["GET", "POST"])
def post(id): pass
`;
  expect(await namesIn("server", sketch)).toEqual(["GET /news/{}", "GET /v2/pets/{}", "POST /news/{}"]);
});

test("Django", async () => {
  const sketch = `
=== site/urls.py
urlpatterns = [path("polls/", include("polls.urls"))]
=== polls/__init__.py
=== polls/urls.py
urlpatterns = [path("<int:pk>/vote/", views.vote), re_path(r"^old/(?P<id>\\d+)$", Old.as_view())]
`;
  expect(await namesIn("server", sketch)).toEqual(["ANY /polls/old/{}", "ANY /polls/{}/vote"]);
});

test("gin, chi, gorilla and net/http", async () => {
  const sketch = `
=== main.go
package main
func main() {
	r := gin.Default()
	v1 := r.Group("/v1")
	Register(v1.Group("/users"))
	c.Route("/a", func(c chi.Router) { c.Get("/{id}", h) })
	c.Mount("/admin", admin())
	s := m.PathPrefix("/m").Subrouter()
	s.HandleFunc("/x", h).Methods("PUT")
	http.HandleFunc("POST /plain", h)
}
func admin() http.Handler {
	r := chi.NewRouter()
	r.Delete("/all", h)
	return r
}
=== users.go
package main
func Register(g *gin.RouterGroup) { g.POST("", create) }
`;
  expect(await namesIn("server", sketch)).toEqual([
    "DELETE /admin/all",
    "GET /a/{}",
    "POST /plain",
    "POST /v1/users",
    "PUT /m/x",
  ]);
});

test("Spring, JAX-RS and Ktor", async () => {
  const sketch = `
=== Paths.java
class Paths { static final String BASE = "/base"; }
=== A.java
@RequestMapping(Paths.BASE)
class A {
  @RequestMapping(value = "/a", method = RequestMethod.PUT)
  void a() {}
}
=== B.java
@Path("/b")
class B {
  @GET
  @Path("{id}")
  void b() {}
}
=== C.kt
import io.ktor.server.routing.*
fun Application.module() {
  routing {
    route("/c") {
      get { call.respond(1) }
      post("/{id}") { call.respond(2) }
    }
  }
}
`;
  expect(await namesIn("server", sketch)).toEqual(["GET /b/{}", "GET /c", "POST /c/{}", "PUT /base/a"]);
});

test("ASP.NET", async () => {
  const sketch = `
=== A.cs
[Route("api/[controller]")]
public class OrdersController {
  [HttpGet("{id:int}")]
  public void One(int id) {}
}
=== Program.cs
app.MapGroup("/v1").MapCart();
static class Cart {
  public static void MapCart(this RouteGroupBuilder group) { group.MapPost("/cart", Add); }
}
`;
  expect(await namesIn("server", sketch)).toEqual(["GET /api/Orders/{}", "POST /v1/cart"]);
});

test("Rails and Phoenix", async () => {
  const sketch = `
=== config/routes.rb
Rails.application.routes.draw do
  namespace :api do
    resources :posts, only: [:index] do
      member do
        put :like
      end
      collection do
        get :top
      end
    end
  end
  get "up" => "health#show"
end
=== router.ex
defmodule Web.Router do
  scope "/v1", Web do
    post "/a/:id", AController, :create
  end
end
`;
  expect(await namesIn("server", sketch)).toEqual([
    "GET /api/posts",
    "GET /api/posts/top",
    "GET /up",
    "POST /v1/a/{}",
    "PUT /api/posts/{}/like",
  ]);
});

test("Laravel, Slim and Symfony", async () => {
  const sketch = `
=== routes/api.php
<?php
Route::prefix('admin')->group(function () {
  Route::get('/users/{id}', [UserController::class, 'show']);
});
=== slim.php
<?php
$app->group('/s', function ($group) { $group->post('/a', Handler::class); });
=== C.php
<?php
#[Route('/c')]
class C {
  #[Route('/{id}', methods: ['PATCH'])]
  function edit() {}
}
`;
  expect(await namesIn("server", sketch)).toEqual(["GET /api/admin/users/{}", "PATCH /c/{}", "POST /s/a"]);
});

test("axum and actix", async () => {
  const sketch = `
=== src/main.rs
use axum::Router;
fn app() -> Router { Router::new().nest("/api", api()) }
fn api() -> Router {
    Router::new().route("/u/:id", get(one).delete(gone))
}
=== src/web.rs
use actix_web::web;
#[post("/echo")]
async fn echo() {}
fn config() { App::new().service(web::scope("/w").service(echo)); }
`;
  expect(await namesIn("server", sketch)).toEqual(["DELETE /api/u/{}", "GET /api/u/{}", "POST /w/echo"]);
});

test("URLs from constants, templates, wrappers and base addresses", async () => {
  const sketch = `
=== api.ts
export const api = axios.create({ baseURL: "/api" });
export function send(path, method) { return fetch(\`\${HOST}\${path}\`, { method }); }
=== use.ts
import { api, send } from "./api";
const USERS = "/users";
api.get(\`\${USERS}/\${id}?full=1\`);
send("/orders/" + id, "DELETE");
map.get("/not/a/request");
=== slice.js
api.injectEndpoints({ endpoints: (build) => ({ like: build.mutation({ query: () => ({ url: "/like", method: "POST" }) }) }) });
=== a.py
import requests
config["MAIL"] = "http://{}/mail".format(host)
requests.put(config["MAIL"])
requests.post("%s/pay/%s" % (base, id))
=== a.go
package a
func f() { http.NewRequest(http.MethodPut, fmt.Sprintf("%s/stock/%d", base, id), nil) }
=== A.java
class A {
  @Value("\${tax.url}") String url;
  void f(RestTemplate rest) { rest.getForObject(url + "/rate", String.class); }
}
=== application.properties
tax.url=http://tax/v3
`;
  expect(await namesIn("client", sketch)).toEqual([
    "DELETE /orders/{}",
    "GET /api/users/{}",
    "GET /v3/rate",
    "POST /like",
    "POST /pay/{}",
    "PUT /mail",
    "PUT /stock/{}",
  ]);
});

test("gorilla's prefixes with methods, Convey's endpoints and Data REST's searches", async () => {
  const names = await namesIn(
    "server",
    `
=== a.go
package a
func f() {
	r := mux.NewRouter()
	r.Methods("GET").PathPrefix("/cards").Handler(cards)
	r.PathPrefix("/").Handler(files)
}
=== Program.cs
app.UseDispatcherEndpoints(endpoints => endpoints
  .Get<GetParcel, ParcelDto>("parcels/{id}")
  .Post<AddParcel>("parcels", afterDispatch: (cmd, ctx) => ctx.Items.Get("key")));
=== Orders.java
@RepositoryRestResource(path = "orders")
interface Orders extends Repository<Order, String> {
  @RestResource(path = "buyer")
  List<Order> findByBuyer(String id);
  List<Order> findByDay(String day);
  @RestResource(exported = false)
  List<Order> findByCard(String card);
  List<Order> findAll();
}
`,
  );
  expect(names.filter((name) => !/\/orders(?:\/\{\})?$/.test(name))).toEqual([
    "GET /cards",
    "GET /cards/{}",
    "GET /orders/search/buyer",
    "GET /orders/search/findByDay",
    "GET /parcels/{}",
    "POST /parcels",
  ]);
});

test("a helper that adds routes has their paths from its callers", async () => {
  const app = `
=== helper.py
def add_assets(app, base):
    base = base.strip("/")
    app.add_url_rule(rule="/" + base + "/<path:path>", view_func=send)
=== plugin.py
from helper import add_assets
add_assets(app, base="/plugins/flags/")
=== tests/test_helper.py
from helper import add_assets
add_assets(app, base="/made-up/")
`;
  expect(await namesIn("server", app)).toEqual(["GET /plugins/flags/{}"]);
});

test("generated stubs stand in for a .proto that is not checked out", async () => {
  await using system = openSystem({
    stock: `
=== stock_pb2_grpc.py
# Generated by the gRPC Python protocol compiler plugin. DO NOT EDIT!
class StockServicer(object):
    def Reserve(self, request, context): ...
=== server.py
class Stock(stock_pb2_grpc.StockServicer):
    def Reserve(self, request, context): ...
`,
    web: `
=== client.js
const stub = new StockClient(address);
stub.reserve({});
`,
  });
  const { rows } = await system.endpoints({ kind: "rpc" });
  expect(rows.map(([, name, role, , file]) => `${name} ${role} ${file}`)).toEqual([
    "Stock/Reserve server server.py",
    "Stock/Reserve client client.js",
  ]);
});

test("a Laravel controller that is given without a method is handled by its __invoke", async () => {
  await using system = openSystem({
    app: `
=== routes/web.php
<?php
Route::post('move', MoveController::class);
=== app/MoveController.php
<?php
class MoveController {
  public function __invoke() {}
}
`,
  });
  expect(JSON.stringify(await system.endpoints({ query: "POST /move" }))).toContain("MoveController.__invoke");
});
