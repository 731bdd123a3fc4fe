// pytest passes a test the fixture that has each parameter's name, from its own file or the nearest conftest.py.

import { foldersUpFrom, pathFrom } from "../../../base/folders.ts";
import { folderOf } from "../../../base/paths.ts";
import { returnOf } from "../../../graph/trace/resolve/calls.ts";
import type { Entity } from "../../../graph/trace/resolve/source-file.ts";
import { guessIf, type Maybe } from "../../shared/resolve/values.ts";
import { FILE_SCOPE } from "../../shared/usage-form.ts";

export function takesFixtures({ name, isFixture }: Entity): boolean {
  return isFixture === true || name.startsWith("test");
}

export function fixtureFor(test: Entity, position: number): Maybe {
  const { file } = test;
  const name = file.entity(test.parameters?.[position])?.name ?? "";
  const paths = [file.path, ...foldersUpFrom(folderOf(file.path)).map((folder) => pathFrom(folder, "conftest.py"))];
  const fixture = file.program
    .filesAt(
      file.project,
      paths.filter((path) => file.modules.index.fileAt(path)),
    )
    .flatMap((near) => near.named(name))
    .find(
      (found) =>
        found.isFixture &&
        found !== test &&
        (found.scope === FILE_SCOPE || (found.file === file && found.scope === test.scope)),
    );
  const result = fixture && returnOf(fixture);
  const isYielded = result?.kind === "external" && /Generator|Iterator/.test(result.name);
  return guessIf(true, isYielded ? result.args[0] : result);
}
