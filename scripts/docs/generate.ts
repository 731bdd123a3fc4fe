// Writes the pages that are made from the source. A test fails when they are out of date.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { generatedPages } from "./pages.ts";

for (const [name, text] of Object.entries(await generatedPages())) {
  writeFileSync(join(import.meta.dir, "../../docs", name), text);
}
