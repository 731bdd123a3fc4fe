// Which classes a test has in mind, where the objects that reach a receiver leave that open.

import { fileNameOf } from "../../../base/paths.ts";
import type { Value } from "../../../languages/shared/resolve/values.ts";
import { heirsOf } from "./call-sites.ts";
import type { Entity, SourceFile } from "./source-file.ts";

/** The words of a name, in lower case and run together: `AtRule` and `at_rule` are one. */
const folded = (name: string): string => name.replace(/[^a-z\d]/gi, "").toLowerCase();

/** Whether a file is the test of a class, going by its name. */
export function isTestOf({ path }: SourceFile, type: Entity | undefined): boolean {
  const stem = fileNameOf(path).replace(/\.\w+$/, "");
  return type !== undefined && folded(stem.replace(/^(?:test|spec|tc)_|_?(?:tests?|spec)$/i, "")) === folded(type.name);
}

/** Whether other tests inherit a file's tests, each to run them on a class of its own. */
export function isSharedTest({ entities }: SourceFile): boolean {
  return entities.some((type) => type.kind === "type" && heirsOf(type).some((heir) => !isIn(heir, type.file)));
}

const isIn = (object: Value, file: SourceFile): boolean => typeOfObject(object)?.file === file;

function typeOfObject(value: Value): Entity | undefined {
  const object = value.kind === "class" ? value.of : value;
  return object.kind === "instance" ? object.type : undefined;
}

/** Of the many objects that a parser or a factory may give a test, those of the classes that the test names. */
export function meantByTest(file: SourceFile, objects: Value[]): Value[] {
  return objects.filter((object) => {
    const type = typeOfObject(object);
    return !type || type.file === file || isTestOf(file, type) || file.mentionsOf(type.name).length > 0;
  });
}
