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
    CHECK_RANGE(unsigned long long, 1);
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
    Engine* other = new (Engine);
    other->«Size»();
    names = new const char*[«Size»()];
  }
};
extern template class Pool<Engine>;
`));
});

test("a using declaration in one function leaves the name alone elsewhere", () =>
  check(`
=== node.h
namespace v2 { struct Node { void §Go() {} }; struct Doc { void Run(); }; }
namespace v3 { struct Node { void Go() {} }; }
=== doc.cc
#include "node.h"
void v2::Doc::Run() { Node node; node.«Go»(); }
void Other() { using v3::Node; Node node; node.Go(); }
`));

test("a name that each platform's header gives to its own class may mean any of them", () =>
  check(`
=== epoll.hpp
struct Epoll { void Stop() {} };
typedef Epoll Poller;
=== kqueue.hpp
struct Kqueue { void §Stop() {} };
typedef Kqueue Poller;
=== loop.cc
#ifdef __linux__
#include "epoll.hpp"
#else
#include "kqueue.hpp"
#endif
void End(Poller* poller) { poller->‹Stop›(); }
`));

test("macros among parameters, and the idioms of templates, are parsed", () =>
  checkWhole(`
=== view.cc
struct Text { int §Size() const { return 0; } };
struct Other { int Size() const& LIFETIME_BOUND { return 0; } };
int First(const Text& text LIFETIME_BOUND) { return text.«Size»(); }
int Second(MAYBE_UNUSED Text text, _In_ const Text* other) {
  return text.«Size»() +
    other->«Size»();
}
template <class T, std::enable_if_t<IsText<T>::value>* = nullptr>
int Third(T, Text text) { return Pick(typename T::Tag{}, text.«Size»()); }
extern template int Third<Text>(Text, Text);
`));
