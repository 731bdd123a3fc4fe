import { afterAll, describe, expect, test } from "bun:test";
import { sketchChecker } from "./trace-support.ts";

const check = sketchChecker(afterAll);

describe("a macro's value", () => {
  test("is that of its last definition, through other macros, for a type and for an argument", () =>
    check(`
=== config.hpp
#ifdef WIDE
#  define TEXT(t) L ## t
#  define CHAR wchar_t
#else
#  define TEXT(t) t
#  define CHAR char
#endif
#define STR(text) TEXT(text)
#define NAME "name"
#define SIZE (16)
#define QUOTE(word) #word
#define AS_TEXT(p) ((const CHAR*)(p))
typedef CHAR char_t;
typedef std::basic_string_view<CHAR> view_t;
=== put.cc
#include "config.hpp"
void §Put(const char_t* text) {}
void Put(view_t text) {}
void Put(int number) {}
void Use(void* any) {
  «Put»(STR("a"));
  «Put»(NAME);
  «Put»(QUOTE(a));
  «Put»(AS_TEXT(any));
  Put(STR(1));
  Put(SIZE);
  Put(view_t(STR("a")));
}
`));

  test("may be a receiver", () =>
    check(`
=== log.cc
struct Log { static Log* Get(); void §Write() {} };
struct File { void Write() {} };
#define LOG Log::Get()
#define LOG_OF(p) static_cast<Log*>(p)
#define SAME(x) (x)
#define LOOP LOOP
void Use(void* any, File file) {
  LOG->«Write»();
  LOG_OF(any)->«Write»();
  SAME(*LOG).«Write»();
  SAME(file).Write();
  LOOP.¿Write?();
}
`));

  test("is not changed by a definition that follows an #undef", () =>
    check(`
=== log.cc
struct Log { void §Write() {} };
struct File { void Write() {} };
Log out; File file;
#define TARGET out
void First() { TARGET.‹Write›(); }
#undef TARGET
#define TARGET file
`));
});

describe("a macro declares", () => {
  test("a variable", () =>
    check(`
=== test.hpp
struct Doc { void §Load() {} };
struct Other { void Load() {} };
#define TEST_DOC(name) struct name { Doc doc; Other* other; void Run(); }; void name::Run()
=== use.cc
#include "test.hpp"
TEST_DOC(loads) {
  doc.‹Load›();
}
`));

  test("a namespace, for the files that include it", () =>
    check(`
=== core.hpp
#define LIB_BEGIN_NAMESPACE namespace lib {
#define LIB_END_NAMESPACE }
=== text.hpp
#include "core.hpp"
LIB_BEGIN_NAMESPACE
struct Text { int §size() {} };
LIB_END_NAMESPACE
=== use.cc
#include "text.hpp"
void Use(lib::Text text) { text.«size»(); }
`));

  test("the namespace of a prototype whose body spells it out", () =>
    check(`
=== core.hpp
#define BEGIN_DETAIL namespace detail {
#define END_DETAIL }
BEGIN_DETAIL
void fail(int code);
inline void Use() { «fail»(1); }
END_DETAIL
=== core.cc
#include "core.hpp"
namespace detail { void §fail(int code) {} }
`));
});

test("a declaration may be a macro's argument, and a macro may follow an operator", async () => {
  const { partial } = await check(`
=== use.cc
struct Query { bool operator==(const Query& other) const NOTHROW { return true; } };
int §Text() { return 1; }
void Use() { EXPECT_THROW(Query query(«Text»()), Error); }
`);
  expect(partial).toBeUndefined();
});
