import { expect, test } from "bun:test";
import { namesIn } from "./support.ts";

test("routers that a loop mounts from a table", async () => {
  const sketch = `
=== index.js
const cats = require("./cats");
const router = express.Router();
const table = [{ path: "/cats", route: cats }, { path: "/pets", route: cats }];
table.forEach((entry) => {
  router.use(entry.path, entry.route);
});
const pages = ["about", "help"];
for (const page of pages) router.get(\`/\${page}\`, show);
=== cats.js
const router = express.Router();
router.get("/:id", show);
module.exports = router;
`;
  expect(await namesIn("server", sketch)).toEqual(["GET /about", "GET /cats/{}", "GET /help", "GET /pets/{}"]);
});

test("a prefix from a settings object that a function returns", async () => {
  const sketch = `
=== options.py
class Options:
    api_prefix: str = "/api"
=== main.py
from pets import router
def make():
    settings = load()
    app.include_router(router, prefix=settings.api_prefix)
=== pets.py
router = APIRouter()
@router.get("/pets")
def pets(): pass
`;
  expect(await namesIn("server", sketch)).toEqual(["GET /api/pets"]);
});

test("Django's lists of patterns, each under every prefix that includes it", async () => {
  const sketch = `
=== urls.py
shelf = [
    path("books/", views.books),
]
urlpatterns = [
    path("v1/", include(shelf)),
    path("v2/", include(shelf)),
    path("about/", views.about),
]
`;
  expect(await namesIn("server", sketch)).toEqual(["ANY /about", "ANY /v1/books", "ANY /v2/books"]);
});

test("Python's classes serve the methods that they have", async () => {
  const sketch = `
=== app.py
from flask import Blueprint
bp = Blueprint("api", __name__, url_prefix="/v1")
api = Api(bp)
tags = Namespace("tags")
api.add_namespace(tags, "/labels")
@tags.route("/<id>")
class Tag(Resource):
    def get(self, id): pass
    def delete(self, id): pass
class Pet(Resource):
    def put(self): pass
api.add_resource(Pet, "/pet")
app.add_url_rule("/view", view_func=Pet.as_view("pet"))
tornado.web.Application([(r"/old", Pet)])
@app.route("/files", defaults={"path": ""})
def files(path): pass
app.router.add_post("/aio", handle)
`;
  expect(await namesIn("server", sketch)).toEqual([
    "DELETE /v1/labels/{}",
    "GET /files",
    "GET /v1/labels/{}",
    "POST /aio",
    "PUT /old",
    "PUT /v1/pet",
    "PUT /view",
  ]);
});

test("gin's paths without a slash, lists of methods and static folders; gorilla's chains", async () => {
  const sketch = `
=== main.go
package main
import "github.com/gin-gonic/gin"
func main() {
	g.GET("version", h)
	g.Match([]string{"GET", "PUT"}, "/both", h)
	g.Static("/files", "./files")
	g.OPTIONS("/*any")
	clients := g.Group("/clients")
	clients.POST("", h)
	r.Methods("POST").Path("/kit").Handler(h)
}
`;
  expect(await namesIn("server", sketch)).toEqual([
    "GET /both",
    "GET /files/{}",
    "GET /version",
    "HEAD /files/{}",
    "OPTIONS /{}",
    "POST /clients",
    "POST /kit",
    "PUT /both",
  ]);
});

test("routes by convention, and Vert.x", async () => {
  const sketch = `
=== CartController.cs
public class CartController : Controller {
  public IActionResult Index() { return View(); }
  [HttpPost]
  public IActionResult Add() { return View(); }
  private void Count() {}
}
=== Pages/Shop/Index.cshtml.cs
public class IndexModel : PageModel {
  public void OnPostAsync() {}
}
=== V.java
class V { void f(Router router) { router.get("/v/:id").handler(this::one); } }
`;
  expect(await namesIn("server", sketch)).toEqual(["ANY /Cart/Index", "GET /v/{}", "POST /Cart/Add", "POST /Shop"]);
});

test("a method that implements an operation of an OpenAPI document", async () => {
  const sketch = `
=== src/openapi.yml
paths:
  /pets/{id}:
    get:
      operationId: getPet
=== src/Pets.java
class Pets implements PetsApi {
  @Override
  public ResponseEntity<Pet> getPet(long id) { return null; }
}
class Store { ResponseEntity<Pet> getPet(long id) { return null; } }
`;
  expect(await namesIn("server", sketch)).toEqual(["GET /pets/{}"]);
});

test("Fastify's autoload names a prefix by each folder", async () => {
  const sketch = `
=== app.js
fastify.register(AutoLoad, { dir: path.join(__dirname, "routes"), options: { prefix: "/v1" } });
=== routes/users/_id/index.js
fastify.get("/pets", list);
`;
  expect(await namesIn("server", sketch)).toEqual(["GET /v1/users/{}/pets"]);
});

test("a test that mounts routes elsewhere adds none to the program's", async () => {
  const sketch = `
=== users.go
func Register(router *gin.RouterGroup) { router.POST("/login", login) }
=== main.go
func main() { r := gin.Default(); Register(r.Group("/api")) }
=== users_test.go
func TestLogin(t *testing.T) { r := gin.New(); Register(r.Group("/try")) }
`;
  expect(await namesIn("server", sketch)).toEqual(["POST /api/login"]);
});

test("a controller inherits its base's prefix, and an abstract one's routes", async () => {
  const sketch = `=== ApiBase.cs
[Route("api/[controller]")]
public abstract class ApiBase<T> : ControllerBase {
  [HttpGet("count")]
  public int Count() => 0;
}
=== ItemsController.cs
public class ItemsController(Store store) : ApiBase<Item> {
  [HttpPost]
  public void Add() {}
}
=== Timer.java
public abstract class Timer {
  @GetMapping("/start")
  public void start() {}
}
=== Trades.java
@RequestMapping("/trades")
public class Trades extends Timer {}
=== Mails.java
@RequestMapping("/mails")
public class Mails extends Timer {}
`;
  expect(await namesIn("server", sketch)).toEqual([
    "GET /api/Items/count",
    "GET /mails/start",
    "GET /trades/start",
    "POST /api/Items",
  ]);
});

test("a context path is its own service's, where all are under one src", async () => {
  const controller = (name) =>
    `=== src/${name}/src/main/java/A.java\nclass A {\n@GetMapping("/${name}")\nvoid a() {}\n}\n`;
  const settings = "=== src/cart/src/main/resources/application.properties\nserver.servlet.context-path=/api\n";
  expect(await namesIn("server", controller("cart") + controller("tax") + settings)).toEqual([
    "GET /api/cart",
    "GET /tax",
  ]);
});

test.each([
  'include([path("ping/", ping), *router.urls])',
  'include(router.urls + [path("ping/", ping)])',
  'include((patterns, "shop"), namespace="shop")',
  "include(patterns)",
])("Django's %s puts a router under its prefix", async (included) => {
  const list = included.includes("patterns") ? 'patterns = [path("ping/", ping)]\npatterns += router.urls' : "";
  const sketch = `
=== urls.py
router = DefaultRouter()
router.register("books", Books)
${list}
urlpatterns = [re_path(r"^api/", ${included}), path("about/", about)]
`;
  expect(await namesIn("server", sketch)).toEqual([
    "ANY /about",
    "ANY /api/books",
    "ANY /api/books/{}",
    "ANY /api/ping",
  ]);
});
