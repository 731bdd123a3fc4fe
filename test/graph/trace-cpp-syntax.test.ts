import { afterAll, describe, expect, test } from "bun:test";
import { sketchChecker } from "./trace-support.ts";

const check = sketchChecker(afterAll);
const checkWhole = async (sketch) => expect(JSON.stringify(await check(sketch))).not.toContain("partly parsed");

describe("C++ is parsed whole", () => {
  test("with macros that stand as statements without a semicolon", () =>
    checkWhole(`
=== sink.cc
struct Sink { void §Flush() {} };
void Drain(Sink* sink) {
  LOG_TRY { sink->«Flush»(); }
  LOG_CATCH(Where())
  LOG_TRY { sink->«Flush»(); }
  LOG_CATCH_STD
  if (sink) {
    TRACE_SCOPE("drain")
    LOG_CONSTEXPR const int times = 2;
    sink->«Flush»();
  }
LOG_TRY { sink->«Flush»(); }
LOG_CATCH(sink->name)
}
int sizes[] = {
  SIZE(1)
};
`));

  test("with a macro after a class's name or an array's", () =>
    checkWhole(`
=== socket.cc
struct base_t { void §send() {} };
struct other_t { void send() {} };
class socket_t NET_FINAL : public base_t {
  void run() { «send»(); }
  base_t peers[2] GUARDED_BY(lock);
  void all() { peers[0].«send»(); }
};
class URL NET_FINAL { public: base_t base; };
void use(URL url) { url.base.«send»(); }
`));

  test("with pointers to members, explicit instantiations and empty defaults", () =>
    checkWhole(`
=== engine.cc
struct Engine {
  int (Engine::*step)(int);
  int §Size(const Options& options = {}) { return 0; }
  void Run() {
    (this->*step)(«Size»());
    names = new const char*[«Size»()];
  }
};
extern template class Pool<Engine>;
`));
});
