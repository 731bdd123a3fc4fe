import { expect, test } from "bun:test";
import { posix, win32 } from "node:path";
import { isVcsInternal, secretFileTest } from "../../src/workspace/secret-names.ts";
import { spelledPath } from "../../src/workspace/spelling.ts";

const PROJECTS = ["C:\\Code\\App", "\\\\host\\share\\App"];

test.each([
  ["src\\main.ts", "src/main.ts"],
  ["src/a/..\\b.ts", "src/b.ts"],
  ["..\\APP\\a.ts", "a.ts"],
  [".", ""],
  ["console.ts", "console.ts"],
])("on Windows, %s is %s", (given, expected) => {
  for (const project of PROJECTS) expect(spelledPath(project, given, win32)).toBe(expected);
});

test.each([
  ...[
    "C:\\x",
    "c:/x",
    "C:x",
    "D:",
    "\\x",
    "/x",
    "\\\\host\\share\\x",
    "//host/x",
    "\\\\?\\C:\\x",
    "\\\\.\\pipe\\x",
  ].map((path) => [path, "must be relative"]),
  ...["..\\App-old\\x", "a\\..\\..\\x", "../.."].map((path) => [path, "escapes the project root"]),
  ...["key.pem::$DATA", "a.txt:stream", ".git::$INDEX_ALLOCATION/config"].map((path) => [path, "alternate stream"]),
  ...["NUL", "src/con.txt", "COM1", "lpt²", "aux .c", "CONIN$"].map((path) => [path, "device"]),
  ...["key.pem.", "key.pem ", ".git./config", ".. /x"].map((path) => [path, "dot or space"]),
  ["key.p?m", "character"],
])("on Windows, %s is refused: %s", (given, fragment) => {
  for (const project of PROJECTS) expect(() => spelledPath(project, given, win32)).toThrow(fragment);
});

test("elsewhere those are ordinary names, and case matters", () => {
  for (const name of ["aux.c", "a:b", "end.", "a\\b"]) expect(spelledPath("/code/app", name, posix)).toBe(name);
  expect(() => spelledPath("/code/app", "../APP/x", posix)).toThrow("escapes");
});

test("secret and internal names are known in any case", () => {
  expect(["KEY.PEM", "a/.Env", "ID_RSA"].map(secretFileTest([], []))).toEqual([true, true, true]);
  expect([".GIT/config", "a/.Svn", ".github/x"].map(isVcsInternal)).toEqual([true, true, false]);
});
