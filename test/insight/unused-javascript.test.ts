import { expect, test } from "bun:test";
import { sectionsOf } from "./unused-support.ts";

const unusedIn = async (sketch: string): Promise<string[] | undefined> => (await sectionsOf(sketch))[0];
const app = (main: string, files = ""): string => `
=== package.json
{"name": "app", "dependencies": {"next": "1"}}
=== src/main.ts
import { Card } from "./ui/card";
render(Card);
${main}
=== src/ui/card.tsx
export function Card() {}
${files}
`;

test("a function with a capital initial does not use itself", async () => {
  const more = "export function CardTitle() {}\nfunction CardFooter() {}\nexport { CardFooter };";
  expect(await unusedIn(app("", more))).toEqual(["CardTitle", "CardFooter"]);
});

const PICTURE = "=== src/ui/image.tsx\nconst Picture = () => null;\nexport default Picture;";

test.each([
  ["a library's module", 'import "next/image";', ["Picture"]],
  ["a class of a style", 'style("group/image");', ["Picture"]],
  ["its folder and name", 'load("ui/image");', []],
  ["a relative path", 'load("./image");', []],
  ["a built file", 'load("dist/image");', []],
  ["a script", 'load("assets/image.js");', []],
  ["an alias that was not followed", 'import Shown from "parts/image";', []],
])("whether a module may be loaded when code writes %s", async (_, main, rows) => {
  expect(await unusedIn(app(main, PICTURE))).toEqual(rows);
});

test("a name that is not imported is the platform's, or else one that a framework imports", async () => {
  const more = "export const Image = 1;\nexport const useCart = 2;";
  expect(await unusedIn(app("draw(new Image(), useCart);", more))).toEqual(["Image"]);
});

test("a helper is judged if a suite imports its module", async () => {
  const tests = `
=== tests/a.test.ts
import { make } from "./helpers";
import { one } from "./__mocks__/disk";
test("a", () => make(one));
=== tests/helpers.ts
export function make() {}
export function spare() {}
=== tests/__mocks__/disk.ts
export function one() {}
export function two() {}
=== tests/global.ts
export function setup() {}
`;
  expect(await unusedIn(app("", tests))).toEqual(["spare"]);
});

test("Astro reads a component's Props", async () => {
  const page = `=== src/ui/Note.astro
---
type Tone = "calm";
type Spare = "loud";
interface Props { tone: Tone }
const { tone } = Astro.props;
---
<p>{tone}</p>`;
  expect(await unusedIn(app('import Note from "./ui/Note.astro";\nrender(Note);', page))).toEqual(["Spare"]);
});

test("no tool reads a type from settings, and a generator's folder is not judged", async () => {
  const files = `=== src/config/site.ts
export const site = {};
export type Site = typeof site;
=== src/generated/client.ts
type Spare = string;`;
  expect(await unusedIn(app("", files))).toEqual(["Site"]);
});

test("names that one statement binds are unused only together", async () => {
  const more = "export const { useUpload, upload } =\n  helpers();\nexport const { left, right } = sides();";
  expect(await unusedIn(app('import { upload } from "./ui/card";\nupload();', more))).toEqual(["left", "right"]);
});

test("Remix loads its root, and a host calls its functions", async () => {
  const files = `=== app/root.tsx
export const links = () => [];
export default function App() {}
function spare() {}
=== functions/[[path]].ts
export const onRequest = () => {};
export const idle = () => {};`;
  expect(await unusedIn(app("", files))).toEqual(["spare", "idle"]);
});

test("what adds to a global type, and what Django collected, is not judged", async () => {
  const files = `=== src/ui/tabs.ts
declare global {
  interface Window { tab?: string }
}
interface Spare {}
export {};
=== static/staticfiles.json
{}
=== static/admin/fields.js
function onToggle() {}`;
  expect(await unusedIn(app("", files))).toEqual(["Spare"]);
});

test("Vue finds a component of one word by a tag in lower case", async () => {
  const files = `=== src/ui/Page.vue
<template><sidebar></sidebar></template>
<script setup>
import Sidebar from "./Sidebar.vue";
</script>
=== src/ui/Sidebar.vue
<template><p /></template>
=== src/ui/Spare.vue
<template><p /></template>`;
  expect(await unusedIn(app('import Page from "./ui/Page.vue";\nrender(Page);', files))).toEqual(["Spare"]);
});

test("no host calls a module of its folder that other code imports", async () => {
  const files = "=== src/api/google.ts\nexport const handle = () => {};\nexport const GET = handle;";
  expect(await unusedIn(app('import { handle } from "./api/google";\nhandle();', files))).toEqual(["GET"]);
});
