// Bundles the explorer's page. src/web/assets.ts serves what this packs.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { checkout, pack, packagePath } from "./pack.ts";

const app = (path: string): string => join(checkout, "src/web/app", path);
const font = (family: string): string =>
  packagePath(`@fontsource-variable/${family}/files/${family}-latin-wght-normal.woff2`);

const BUNDLED = {
  "app.js": app("main.tsx"),
  "app.css": app("styles/index.css"),
  "highlighter.js": app("highlight/highlighter.ts"),
};

const COPIED = {
  "index.html": app("index.html"),
  "icon.svg": app("icon.svg"),
  "sans.woff2": font("inter"),
  "mono.woff2": font("jetbrains-mono"),
};

/** The page uses only the string helpers of src/base/text.ts, and would otherwise get a polyfill for the rest. */
const withoutBuffer: Bun.BunPlugin = {
  name: "without node:buffer",
  setup(build) {
    build.onResolve({ filter: /^node:buffer$/ }, ({ path }) => ({ path, namespace: "absent" }));
    build.onLoad({ filter: /./, namespace: "absent" }, () => ({ contents: "export let isUtf8;", loader: "js" }));
  },
};

/** Every file that the page is made from, for the licence notices. */
export const pageInputs: string[] = Object.values(COPIED);

for (const [name, entry] of Object.entries(BUNDLED)) {
  const { outputs, metafile } = await Bun.build({
    entrypoints: [entry],
    target: "browser",
    minify: true,
    metafile: true,
    external: ["*.woff2"],
    plugins: [withoutBuffer],
    jsx: { runtime: "automatic", importSource: "preact", development: false },
  });
  pageInputs.push(...Object.keys(metafile?.inputs ?? {}));
  pack(`web/${name}`, new Uint8Array(await new Blob(outputs).arrayBuffer()));
}
for (const [name, path] of Object.entries(COPIED)) pack(`web/${name}`, readFileSync(path));
