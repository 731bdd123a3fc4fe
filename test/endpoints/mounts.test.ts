import { expect, test } from "bun:test";
import { namesIn, openSystem } from "./support.ts";

test("a router keeps its prefix through a barrel, and under a list of paths", async () => {
  const app = `
=== app.ts
import express from "express";
import { cats, dogs } from "./routes";
const app = express();
app.use("/cats", cats);
app.use(["/dogs", "/hounds"], dogs);
=== routes/index.ts
export { default as cats } from "./cats";
export { dogs } from "./dogs";
=== routes/cats.ts
const router = Router();
router.get("/", list);
export default router;
=== routes/dogs.ts
export const dogs = Router();
dogs.delete("/:id", remove);
=== main.py
from shop import router
app.include_router(router, prefix="/shop")
=== shop/__init__.py
from .views import router
=== shop/views.py
router = APIRouter()
@router.get("/cart")
def cart(): ...
`;
  expect(await namesIn("server", app)).toEqual(["DELETE /dogs/{}", "DELETE /hounds/{}", "GET /cats", "GET /shop/cart"]);
});

test("NestJS's versions follow its global prefix", async () => {
  const app = `
=== main.ts
app.setGlobalPrefix("api");
app.enableVersioning({ type: VersioningType.URI, defaultVersion: "1" });
=== users.ts
@Controller({ path: "users", version: "2" })
export class Users {
  @Sse("events")
  events() {}
  @Version("3")
  @Get(":id")
  one() {}
}
@Controller("cats")
export class Cats {
  @Post()
  make() {}
}
`;
  expect(await namesIn("server", app)).toEqual([
    "GET /api/v2/users/events",
    "GET /api/v3/users/{}",
    "POST /api/v1/cats",
  ]);
  expect(await namesIn("server", app.replace("Type.URI", "Type.HEADER"))).toContain("POST /api/cats");
});

test("a view set serves its bases' actions and its own", async () => {
  const app = `
=== urls.py
from views import Books, Loans
router = DefaultRouter()
router.register("books", Books)
router.register("loans", Loans)
router.register("users", library.UserViewSet)
urlpatterns = [path("api/", include(router.urls))]
=== views.py
class Readable(viewsets.ReadOnlyModelViewSet): ...
class Books(Readable):
    @action(detail=True, methods=["post"], url_path="lend-out")
    def lend(self, request, pk): ...
class Loans(mixins.CreateModelMixin, viewsets.GenericViewSet):
    def destroy(self, request, pk): ...
    @action(detail=False)
    def overdue(self, request): ...
`;
  expect(await namesIn("server", app)).toEqual([
    "ANY /api/users",
    "ANY /api/users/{}",
    "DELETE /api/loans/{}",
    "GET /api/books",
    "GET /api/books/{}",
    "GET /api/loans/overdue",
    "POST /api/books/{}/lend-out",
    "POST /api/loans",
  ]);
});

test("groups in a Go field and in Spring's Kotlin blocks", async () => {
  const app = `
=== server.go
package main
import "github.com/gin-gonic/gin"
func (s *Server) setup() {
	s.api = s.engine.Group("/gin")
}
func (s *Server) routes() {
	s.api.GET("/field", show)
}
=== Routes.kt
fun routes(handler: Handler) = coRouter {
  "/kotlin".nest {
    GET("/nested", handler::show)
  }
}
`;
  expect(await namesIn("server", app)).toEqual(["GET /gin/field", "GET /kotlin/nested"]);
});

test("lists of methods and actions, as each language writes them", async () => {
  const app = `
=== Program.cs
app.MapMethods("/array", new[] { "PUT" }, Handle);
=== config/routes.rb
Rails.application.routes.draw do
  resources :posts, only: %i[index show]
end
=== app.js
const app = new Hono();
app.on(["PUT", "DELETE"], "/on", handle);
fastify.route({ method: "GET", url: "/short", handler });
`;
  expect(await namesIn("server", app)).toEqual([
    "DELETE /on",
    "GET /posts",
    "GET /posts/{}",
    "GET /short",
    "PUT /array",
    "PUT /on",
  ]);
});

test("a handler is found inside its wrappers, and before echo's middleware", async () => {
  await using system = openSystem({
    app: `
=== chi.go
package main
import "github.com/go-chi/chi/v5"
func mount(r chi.Router) {
	r.Get("/made", adapt(users.Show(), middleware...))
}
func adapt(h Handler) Handler { return h }
func (u *Users) Show() Handler { return nil }
=== second.go
package main
import "github.com/labstack/echo/v4"
func more(e *echo.Echo) {
	e.GET("/first", list, logged)
}
func list(c echo.Context) error { return nil }
func logged(h Handler) Handler { return h }
=== app.js
function remove() {}
function safely(handler) {}
function start() {
  app.delete("/bound", safely(remove.bind(null)));
  app.post("/inline", safely(async () => {}));
}
`,
  });
  const { rows } = await system.endpoints({ kind: "http" });
  expect(rows.map((row) => `${row[1]} ${row[7]}`).sort()).toEqual([
    "DELETE /bound remove",
    "GET /first list",
    "GET /made Users.Show",
    "POST /inline start",
  ]);
});
