import { afterAll, expect, test } from "bun:test";
import { deps } from "../../src/tools/deps.ts";
import { invoke } from "../../src/tools/framework/invoke.ts";
import { openProjects } from "./in-process.ts";
import { sketchChecker } from "./trace-support.ts";

const check = sketchChecker(afterAll);

test("a component keeps its callers through wrappers and lazy imports", () =>
  check(
    `
=== Menu.tsx
function §Menu() { return <ul />; }
export default React.memo(withTheme(Menu));
=== Bar.tsx
import Nav from "./Menu";
export const Bar = () => <«Nav» />;
=== Late.tsx
const Late = lazy(() => import("./Menu"));
export const Page = () => <«Late» />;
`,
    { guesses: false },
  ));

test("a store's actions", () =>
  check(`
=== store.ts
import { create } from "zustand";
export const useTodo = create(persist((set) => ({ §clear: () => set({}) })));
=== use.ts
import { useTodo } from "./store";
useTodo.getState().«clear»();
const { clear } = useTodo();
‹clear›();
`));

test("a function published on window", () =>
  check(`
=== a.js
window.§beep = function () {};
=== b.js
window.«beep»();
«beep»();
`));

test("Vue, Svelte and Astro call from their markup", () =>
  check(
    `
=== fmt.ts
export function §fmt(n) { return n; }
=== A.vue
<template>
  <p :title="«fmt»(1)" v-for="n in list">
    {{ «fmt»(n) }}</p>
  <!-- {{ fmt(2) }} -->
</template>
<script setup>
import { fmt } from "./fmt";
</script>
=== B.svelte
<script>import { fmt } from "./fmt";</script>
{#each list as n}{«fmt»(n)}{/each}
=== c.astro
---
import { fmt } from "./fmt";
---
<b>{«fmt»(3)}</b>
`,
    { guesses: false },
  ));

test("Vue: a method of the options, named by a handler", () =>
  check(`
=== A.vue
<template><a @click="«save»" /></template>
<script>
export default { methods: {
  §save() {},
} };
</script>
`));

test("a tag calls its component", () =>
  check(
    `
=== todo-item.vue
<template><li /></template>
=== List.vue
<template><«todo-item» /></template>
<script setup>import TodoItem from "./todo-item.vue";</script>
`,
    { symbol: "TodoItem", guesses: false },
  ));

test("Angular", () =>
  check(
    `
=== tab.component.ts
export class TabComponent { §close() {} }
export const other = { close() {} };
=== tab.component.html
<h1>close()</h1>
<a (click)="«close»()"></a>
`,
    { guesses: false },
  ));

test("an Angular template inside its component", () =>
  check(
    `
=== tab.ts
export class Tab { §close() {} }
=== bar.component.ts
import { Tab } from "./tab";
@Component({
  template: \`
    <h1>close()</h1>
    <a (click)="close()" [title]="{ close: 1 }"></a>
    <a (click)="first()?.«close»()"></a>
    <a *ngFor="let tab of tabs" (click)="log(tab.«close»())"></a>
    {{ tabs[0].«close»() }}
  \`,
})
export class Bar {
  tabs: Tab[] = [];
  first(): Tab { return this.tabs[0]; }
  close() {}
}
`,
    { guesses: false },
  ));

test("an Angular element is a call of the component that selects it", () =>
  check(`
=== tab.component.ts
@Component({ selector: "app-tab, x-tab", template: "" })
export class §TabComponent {}
=== bar.component.ts
@Component({ selector: "app-bar", template: "<«app-tab» />" })
class Bar {}
=== page.component.html
<app-bar></app-bar>
<«x-tab» [open]="true"></x-tab>
<!-- <app-tab> -->
`));

test("Razor", () =>
  check(`
=== Stock.cs
namespace Shop;
public class Stock { public int §Count() => 1; }
=== List.razor
@using Shop
@inject Stock Store
<p>@Store.«Count»() left</p>
@code {
  int Twice() => Store.«Count»() * 2;
}
`));

test("XAML", () =>
  check(`
=== Main.xaml.cs
namespace App;
partial class Main { void §OnSave(object s, object e) {} }
=== Main.xaml
<Window x:Class="App.Main">
  <Button Click="«OnSave»" />
</Window>
`));

test("a notebook's code stands at the file's lines", () =>
  check(
    `
=== prep.py
def §tidy(rows): pass
=== run.ipynb
{"cells": [
 {"cell_type": "markdown", "source": ["tidy(0)"]},
 {"cell_type": "code", "source": [
  "%matplotlib inline\\n",
  "from prep import tidy\\n",
  "«tidy»(\\"a\\")"
 ]}
]}
`,
    { guesses: false },
  ));

test("a language that is read by its words gives likely callers", () =>
  check(
    `
=== lib.ps1
function Get-Stock { 1 }
=== run.ps1
‹Get-Stock› -All
`,
    { symbol: "Get-Stock" },
  ));

test("workers, glob imports and front matter are imports", async () => {
  await using lens = openProjects(
    {
      app: {
        "main.ts": 'new Worker(new URL("./job.ts", import.meta.url));\nimport.meta.glob("./parts/*.ts");\n',
        "job.ts": "",
        "parts/a.ts": "",
        "other.ts": "",
        "page.astro": '---\nimport "./other";\n---\n',
      },
    },
    { limits: { index_wait_ms: 20_000 } },
  );
  const importsOf = async (relative_path) =>
    (await invoke(deps, lens.workspace, { project: "app", relative_path })).data.rows.map(([, file]) => file);
  expect(await importsOf("main.ts")).toEqual(["job.ts", "parts/a.ts"]);
  expect(await importsOf("page.astro")).toEqual(["other.ts"]);
});
