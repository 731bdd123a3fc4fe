import { expect, test } from "bun:test";
import { LatestVersions } from "../../src/base/latest-versions.ts";

test("a new version takes the place of the old, and pushes out nothing else", () => {
  const cache = new LatestVersions(2);
  cache.set("still.py", "v0", "kept", 1);
  for (const version of ["v1", "v2", "v3"]) cache.set("edited.py", version, `text ${version}`, 1);
  const found = [cache.get("edited.py", "v2"), cache.get("edited.py", "v3"), cache.get("still.py", "v0")];
  expect(found).toEqual([undefined, "text v3", "kept"]);
});
