import { afterAll, describe, test } from "bun:test";
import { sketchChecker } from "./trace-support.ts";

const check = sketchChecker(afterAll);

describe("the standard library of C++", () => {
  test("gives values that pick an overload", () =>
    check(`
=== put.cc
void §Put(const std::string& text) {}
void Put(const char* text) {}
void Put(int number) {}
void Put(double number) {}
void Use(std::string name, const std::exception& error) {
  «Put»("a" + name);
  «Put»("a"s);
  «Put»(name.append("a"));
  Put(name.compare("a"));
  Put(error.what());
  Put(getenv("A"));
  Put(std::stoi(name));
  Put(std::sqrt(2));
  Put(__FILE__);
  Put(__LINE__);
}
`));

  test("holds the items of a class that derives from a container", () =>
    check(`
=== jobs.cc
struct Job { void §Go() {} };
struct Other { void Go() {} };
struct Jobs : std::vector<Job> {};
using Named = std::multimap<int, Job>;
void Use(Jobs jobs, Named named, Named::mapped_type one) {
  jobs[0].«Go»();
  for (auto& job : jobs) job.«Go»();
  named.equal_range(1).first->second.«Go»();
  std::addressof(one)->«Go»();
}
`));
});

test("an algorithm hands its items to a lambda with auto parameters", () =>
  check(`
=== jobs.cc
struct Job { int §Rank() const { return 0; } };
struct Other { int Rank() const { return 0; } };
void Use(std::vector<Job> jobs, std::list<Job*> held, std::vector<Other> others) {
  std::for_each(jobs.begin(), jobs.end(), [](auto& job) { job.«Rank»(); });
  std::sort(held.begin(), held.end(), [](const auto& a, const auto& b) { return b->«Rank»(); });
  std::erase_if(jobs, [](const auto& job) { return job.«Rank»(); });
  std::erase_if(others, [](const auto& other) { return other.Rank(); });
  CHECK_THROWS_AS(jobs[0].«Rank»(), std::exception&);
}
`));
