// Java, Kotlin, Scala and C#, whose imports name declarations wherever their files may be.

import { extname } from "node:path";
import { nearestTo } from "../../../base/folders.ts";
import { fileNameOf, folderOf, isInside } from "../../../base/paths.ts";
import type { Layout, ModuleFile } from "../../../graph/modules/layout.ts";
import type { Namespaces } from "../../../graph/modules/namespaces.ts";
import type { Ecosystem } from "../../../workspace/manifest-formats/manifest.ts";
import { isType } from "../facts.ts";
import { distinctFiles, type Resolver, type Surroundings } from "./resolver.ts";
import type { Rules } from "./rules.ts";

const TEST_SOURCE_SET = /(?:^|\/)src\/(?:test\w*|\w+Test)\//;

/** `a.b.c` gives `a.b.c`, `a.b`, `a` and the global namespace. */
export function outward(namespace: string): string[] {
  const segments = namespace === "" ? [] : namespace.split(".");
  return [...segments.map((_, dropped) => segments.slice(0, segments.length - dropped).join(".")), ""];
}

/** The files of a whole namespace, or those that define the type which a name is, or lies in. */
export function declaringFiles(
  namespaces: Namespaces,
  family: string,
  name: string,
): { paths: readonly string[]; isType: boolean } {
  const whole = namespaces.filesOf(family, name);
  if (whole.length > 0) return { paths: whole, isType: false };
  for (const namespace of outward(name).slice(1)) {
    const [member = ""] = name.slice(namespace ? namespace.length + 1 : 0).split(".");
    const paths = namespaces.definersOf(family, namespace, member);
    // `System.Text` does not mean a class of ours that is called `System`.
    if (paths.length > 0 && (namespace !== "" || member === name)) return { paths, isType: true };
  }
  return { paths: [], isType: false };
}

export abstract class NamespacedResolver implements Resolver {
  protected abstract readonly family: string;
  protected abstract readonly ecosystem: Ecosystem;
  private readonly testOnly = new Map<string, boolean>();

  constructor(protected readonly around: Surroundings) {}

  /** The full names that a name written in this file may stand for, in the order they are tried. */
  protected abstract spellings(from: string, name: string): string[];

  /** The namespaces that a file sees without importing them. */
  protected abstract openNamespaces(path: string): readonly string[];

  /** The files behind a name that the compiler makes up. */
  protected implied(_name: string): readonly string[] {
    return [];
  }

  resolve(from: string, source: string): ModuleFile[] {
    const name = source.replace(/^(?:global::|_root_\.)|\.[*_]$|<.*|`/gs, "");
    for (const spelling of this.spellings(from, name)) {
      const found = [...this.inProject(from, spelling), ...this.inDependencies(spelling)];
      if (found.length > 0) return distinctFiles(found);
    }
    return [];
  }

  scopeOf(path: string): string {
    return [folderOf(path), extname(path), ...this.around.namespaces.declaredBy(path)].join("\0");
  }

  siblingsOf(path: string): string[] {
    const { namespaces } = this.around;
    const files = this.openNamespaces(path).flatMap((namespace) => namespaces.filesOf(this.family, namespace));
    return this.visibleFrom(path, [...new Set(files)]);
  }

  private inProject(from: string, name: string): ModuleFile[] {
    const { layout, namespaces } = this.around;
    const { paths, isType } = declaringFiles(namespaces, this.family, name);
    // A generated class is not indexed, but javac wants it at the path that its name spells.
    const byPath =
      paths.length === 0 && this.family === "jvm" ? layout.endingIn(`${name.replaceAll(".", "/")}.java`) : [];
    const visible = this.visibleFrom(from, [...paths, ...byPath, ...(paths.length === 0 ? this.implied(name) : [])]);
    return layout.located(isType ? nearestTo(from, visible, folderOf) : visible);
  }

  private inDependencies(name: string): ModuleFile[] {
    return this.around.dependenciesIn(this.ecosystem).flatMap(({ layout, namespaces, to }) => {
      const paths = namespaces ? declaringFiles(namespaces, this.family, name).paths : [];
      return layout.located(paths.filter((path) => isInside(to.folder, path) && !this.isTestOnly(layout, path)));
    });
  }

  /** Tests share the namespaces of the code that they test, which cannot see them. */
  private visibleFrom(from: string, paths: readonly string[]): string[] {
    const { layout } = this.around;
    return this.isTestOnly(layout, from) ? [...paths] : paths.filter((path) => !this.isTestOnly(layout, path));
  }

  private isTestOnly(layout: Layout, path: string): boolean {
    return this.testOnly.getOrInsertComputed(
      `${layout.project.path}/${folderOf(path)}`,
      () =>
        TEST_SOURCE_SET.test(path) || layout.packagesAround(folderOf(path), this.ecosystem)[0]?.isAuxiliary === true,
    );
  }
}

class JvmResolver extends NamespacedResolver {
  protected readonly family = "jvm";
  protected readonly ecosystem = "maven";

  /** The top-level functions of `text.kt` are members of the class `TextKt`. */
  protected override implied(name: string): readonly string[] {
    const [, namespace = "", stem] = /^(?:(.*)\.)?(\w+)Kt$/.exec(name) ?? [];
    const files = stem ? this.around.namespaces.filesOf(this.family, namespace) : [];
    return files.filter((path) => fileNameOf(path).toLowerCase() === `${stem?.toLowerCase()}.kt`);
  }

  /** Only Scala's imports may be relative to the file's package. */
  protected spellings(from: string, name: string): string[] {
    const enclosing = from.endsWith(".scala") ? this.openNamespaces(from) : [];
    return [name, ...enclosing.map((namespace) => `${namespace}.${name}`)];
  }

  protected openNamespaces(path: string): readonly string[] {
    return this.around.namespaces.declaredBy(path);
  }
}

export const JVM: Partial<Rules> = {
  family: "jvm",
  imports: (around) => new JvmResolver(around),
  importsName: "definitions",
};

/** Where a top-level function or value may extend a type, it is written after a dot too. */
export const offersWithExtensions: Rules["offers"] = (definition) => {
  const { name, shortName } = definition;
  const mention = name.replace(/^`?-|`/g, "");
  return name === shortName && !isType(definition) ? [{ mention }, { mention: `.${mention}` }] : undefined;
};
