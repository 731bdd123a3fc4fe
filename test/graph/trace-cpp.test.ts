import { afterAll, describe, test } from "bun:test";
import { sketchChecker } from "./trace-support.ts";

const check = sketchChecker(afterAll);

describe("const", () => {
  test("a constant object picks the const method, however it is reached", () =>
    check(`
=== box.hpp
struct Box {
  int Peek();
  int Peek() const;
  int Inside() const { return «Peek»(); }
  int Changing() { return Peek(); }
};
=== box.cc
#include "box.hpp"
int Box::Peek() { return static_cast<const Box*>(this)->«Peek»(); }
int Box::§Peek() const { return 1; }
struct Shelf : Box {
  Box held;
  Box* pointed;
  mutable Box cached;
  void Look(const std::vector<Box>& all, std::vector<Box>& own, std::shared_ptr<const Box> shared, Box* const fixed) const {
    held.«Peek»();
    pointed->Peek();
    cached.Peek();
    Box::«Peek»();
    all[0].«Peek»();
    own[0].Peek();
    shared->«Peek»();
    fixed->Peek();
    for (auto& each : all) each.«Peek»();
    for (auto copy : all) copy.Peek();
    for (const auto& each : own) each.«Peek»();
  }
};
`));

  test("a temporary picks the method that is qualified with &&", () =>
    check(`
=== text.cc
struct Text {
  Text& Indent() &;
  Text&& §Indent() && { return std::move(*this); }
};
Text& Kept();
void Use(Text named) {
  named.Indent();
  Kept().Indent();
  Text().«Indent»();
  std::move(named).«Indent»();
}
`));
});

describe("conversions", () => {
  test("numbers differ by width and sign, and are promoted", () =>
    check(`
=== put.cc
void Put(int n) {}
void §Put(unsigned n) {}
void Put(int64_t n) {}
void Put(bool n) {}
void Use(uint32_t count, short small, long wide) {
  «Put»(count);
  «Put»(1u);
  «Put»(unsigned(small));
  «Put»(small + count);
  Put(small);
  Put(count + wide);
  Put(&count);
}
`));

  test("a pointer is not what it points to", () =>
    check(`
=== put.cc
struct Box {};
struct Crate : Box {};
void §Put(const Box* box) {}
void Put(const Box& box) {}
void Use(Crate crate, std::unique_ptr<Box> owned) {
  «Put»(&crate);
  «Put»(owned.get());
  «Put»(nullptr);
  Put(crate);
  Put(*owned);
}
`));

  test("constructors and conversion operators convert, unless they are explicit", () =>
    check(`
=== put.cc
struct Name { Name(const char* text); };
struct Path { explicit Path(const char* text); };
struct Title { operator Name() const; };
void §Put(const Name& name) {}
void Put(const Path& path) {}
void Put(std::istream& stream) {}
void Use(Title title, std::ifstream file) {
  «Put»("a");
  «Put»(title);
  Put(Path("a"));
  Put(file);
}
`));

  test("a moved value picks the rvalue reference", () =>
    check(`
=== put.cc
struct Box {};
void Put(const Box& box) {}
void §Put(Box&& box) {}
void Use(Box box) {
  Put(box);
  «Put»(std::move(box));
  «Put»(Box());
}
`));
});

describe("templates", () => {
  test("a function beats a template only if it fits as well", () =>
    check(`
=== put.cc
template <class T> void Put(const T& any) {}
void §Put(const std::string& text) {}
void Use(std::string text) {
  «Put»(text);
  Put("a");
}
`));

  test("a specialization has its own members", () =>
    check(`
=== show.hpp
template <class T> struct Show { static void Print(T value) {} };
template <> struct Show<long double> { static void Print(long double value); void Again(); };
=== show.cc
#include "show.hpp"
void Show<long double>::§Print(long double value) {}
void Show<long double>::Again() { «Print»(1); }
void Use() {
  Show<long double>::«Print»(1);
  Show<int>::Print(1);
}
`));

  test("type arguments pick a member template's specialization, also in any fixture's test", () =>
    check(`
=== value.cc
struct Value { template <class T> T As() const; };
template <> inline int Value::§As<int>() const { return 1; }
template <> inline bool Value::As<bool>() const { return true; }
struct ValueTest { Value value_; };
APP_FIXTURE(ValueTest, Converts) {
  value_.«As»<int>();
  value_.As<bool>();
}
`));

  test("a container of the project's yields what its iterator does, and defaults may name other parameters", () =>
    check(`
=== list.cc
struct Lamp { void §Dim() {} };
struct Fan { void Dim() {} };
template <class T, class Item = T> struct List {
  using Iterator = typename std::list<Item>::iterator;
  Iterator begin();
};
void Use(List<Lamp> lamps, List<Fan> fans) {
  for (auto& each : lamps) each.«Dim»();
  for (auto& each : fans) each.Dim();
  std::next(lamps.begin())->«Dim»();
}
`));
});

describe("names", () => {
  test("a member that is defined outside its class sees the namespace of the class", () =>
    check(`
=== files.hpp
namespace wav { struct File { void §Read() {} }; struct Tag { void Load(File* file); }; }
struct File { void Read() {} };
=== files.cc
#include "files.hpp"
void wav::Tag::Load(File* file) { file->«Read»(); }
void Load(File* file) { file->Read(); }
`));

  test("using brings in a base's overloads", () =>
    check(`
=== put.cc
struct Base { void §Put(int n) {} };
struct Derived : Base { using Base::Put; void Put(const char* text) {} };
void Use(Derived derived) {
  derived.«Put»(1);
  derived.Put("a");
}
`));

  test("an unnamed namespace belongs to its file", () =>
    check(`
=== other.cc
namespace app { namespace { void Check() {} } }
=== own.cc
namespace { void §Check() {} }
namespace app { void Use() { «Check»(); } }
`));

  test("a class that a header only names may be defined in its source file", () =>
    check(`
=== report.hpp
class Table;
class Report { std::unique_ptr<Table> table; void End(); };
=== report.cc
#include "report.hpp"
class Table { public: void §close() {} };
void Report::End() { table->«close»(); }
`));

  test("overloads differ by classes that their header only names", () =>
    check(`
=== texture.hpp
class Image;
class Window;
class API [[deprecated("old")]] Texture { public: void Update(const Image& image); void Update(const Window& window); };
=== sources.hpp
class Image {};
class Window {};
=== texture.cc
#include "sources.hpp"
#include "texture.hpp"
void Texture::§Update(const Image& image) {}
void Texture::Update(const Window& window) {
  «Update»(Image());
  Update(window);
}
`));

  test("a macro may open a namespace", () =>
    check(`
=== xml.cc
#define IMPL_BEGIN namespace impl {
IMPL_BEGIN
void §destroy_node() {}
IMPL_END
void Use() { impl::«destroy_node»(); }
`));

  test("a variable that nothing declares may be of the project's type", () =>
    check(`
=== xml.cc
struct Node { void §remove_child() {} };
TEST_XML(removes, "<a/>") { doc.‹remove_child›(); }
`));

  test("calls that look like parameters, and blocks that macros open", () =>
    check(`
=== clock.cc
struct Clock { static int §Now() { return 1; } };
struct Timer { Timer(int start); };
void Use() {
  Timer timer(Clock::«Now»());
  APP_TRY {
    Clock::«Now»();
  } APP_CATCH (Error&) {
    Clock::«Now»();
  }
}
`));
});

describe("declarations that are seen elsewhere", () => {
  test("the fields of an anonymous union", () =>
    check(`
=== node.cc
struct Set { bool §empty() {} };
struct Node {
  union { struct { Set* set; }; int rune; };
  bool Check() { return set->«empty»(); }
};
`));

  test("a friend that is defined in its class", () =>
    check(`
=== big.cc
struct Big { friend int §compare(const Big& a, const Big& b) { return 0; } };
int compare(int a, int b) { return 0; }
int Use(Big a) {
  compare(1, 2);
  return «compare»(a, a);
}
`));

  test("a class that a header only names", () =>
    check(`
=== prog.hpp
class Machine;
struct Prog { Machine* Get(); void Run(); };
=== dfa.cc
#include "prog.hpp"
class Machine { public: void §Run() {} };
void Prog::Run() { Get()->«Run»(); }
`));

  test("a struct with constant methods, in a header that could be C's", () =>
    check(`
=== stream.h
struct Stream {
  int §Tell() const { return 0; }
  int Next() const { return «Tell»() + 1; }
};
`));
});

test("standard streams and limits have their types", () =>
  check(`
=== save.cc
void §Save(std::basic_ostream<char>& out, float limit) {}
void Save(std::basic_ostream<char>& out, double limit) {}
void Save(std::basic_ostream<wchar_t>& out, float limit) {}
void Use(std::ostringstream& text) {
  «Save»(std::cout, std::numeric_limits<float>::max());
  «Save»(text, 1.0f);
  Save(std::cout, std::numeric_limits<double>::max());
  Save(std::wcout, 1.0f);
}
`));

test("the size of a new array may be a call", () =>
  check(`
=== make.cc
int §Size() { return 1; }
char* Make() { return new char[«Size»()]; }
void Fill() { auto all = new Item*[«Size»()]; }
`));

test("values keep their types through bindings, captures, aliases and the standard library", () =>
  check(`
=== use.cc
namespace outer { namespace inner { struct Lamp { void §On() {} }; } }
namespace in = outer::inner;
struct Fan { void On() {} };
struct Room { Fan fan; in::Lamp lamp; };
template <class T> struct Shop { Fan Buy(); };
template <> struct Shop<int> { in::Lamp Buy(); };
void Use(Room room, std::tuple<Fan, in::Lamp> both, std::map<int, in::Lamp> map, std::vector<in::Lamp> all) {
  auto [fan, lamp] = room;
  fan.On();
  lamp.«On»();
  std::get<0>(both).On();
  std::get<1>(both).«On»();
  map.emplace(1, lamp).first->second.«On»();
  all.emplace_back().«On»();
  std::begin(all)->«On»();
  auto copy{lamp};
  copy.«On»();
  (fan, lamp).«On»();
  auto later = [held = lamp]() -> in::Lamp* { held.«On»(); return nullptr; };
  later()->«On»();
  Shop<int> special;
  special.Buy().«On»();
  Shop<char> plain;
  plain.Buy().On();
  QScopedPointer<in::Lamp> foreign;
  foreign->‹On›();
}
`));
