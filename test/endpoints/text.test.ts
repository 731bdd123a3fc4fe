// What the text of a narrow query adds to its rows.
import { expect, test } from "bun:test";
import { endpoints } from "../../src/tools/endpoints.ts";
import { invoke } from "../../src/tools/framework/invoke.ts";
import { openSystem } from "./support.ts";

const textOf = async ({ workspace }, query) => (await invoke(endpoints, workspace, { query }, { isText: true })).text();

test("a handler is found by its whole module path, and a route with no client by where its path stands", async () => {
  await using system = openSystem({
    app: `
=== src/router.rs
use axum::Router;
fn router() -> Router {
    Router::new().route("/api/store", delete(handlers::store::delete)).route("/share/device", post(share)).route("/keys/all", get(share)).route("/api/store/next_key", get(share))
}
fn share() {}
=== src/handlers/store.rs
pub async fn delete() {}
=== src/local/store.rs
pub fn delete() {}
=== src/client.rs
fn wipe(remote: Remote) {
    remote.wipe_at("api/store");
    remote.wipe_at("api/store/keys");
}
=== tests/wipe.rs
fn wipes() { check("api/store"); }
=== web/page.js
export const share = (type) => go(\`/api/share/\${type}\`);
export const key = (id) => go(\`/keys/\${id}\`);
export const all = () => go("/keys/all");
export const next = () => go(urlOf("next_key"));
`,
  });
  const text = await textOf(system, "DELETE /api/store");
  expect(text).toContain("src/router.rs:3 delete at src/handlers/store.rs:1");
  expect(text).toEndWith('the path stands at app src/client.rs:2 wipe (remote.wipe_at("api/store");).');
  expect(await textOf(system, "device share")).toStartWith("# POST /share/device");
  expect(await textOf(system, "POST /share/device")).toContain("the path stands at app web/page.js:1 share");
  expect(await textOf(system, "GET /api/store/next_key")).toContain("the path stands at app web/page.js:4 next");
  expect(await textOf(system, "GET /keys/all")).toMatch(/stands at app web\/page.js:3 all \(.*\);\)\.$/);
});

test("a handler whose name another package shares is the one of its own", async () => {
  await using system = openSystem({
    app: `
=== cmd/routes.go
package main
import "github.com/labstack/echo/v4"
func routes(e *echo.Echo, a *App) { e.PUT("/block", guard(a.Block, "admin")) }
=== cmd/block.go
package main
func (a *App) Block(c echo.Context) error { return nil }
=== core/block.go
package core
func (c *Core) Block() {}
`,
  });
  expect(await textOf(system, "PUT /block")).toContain("cmd/routes.go:3 App.Block at cmd/block.go:2");
});

test("a URL that only a request fits still shows the route under another prefix", async () => {
  await using system = openSystem({
    app: `
=== api.py
from flask import Flask
app = Flask(__name__)
@app.post("/share/device")
def share(): ...
=== page.js
export const share = (type) => fetch(\`/api/share/\${type}\`, { method: "POST" });
`,
  });
  expect((await textOf(system, "POST /api/share/device")).split("\n")).toEqual([
    "# POST /share/device (app)",
    "server app api.py:3 share",
    "# POST /api/share/{} (no server here)",
    "client page.js:1 share",
  ]);
});
