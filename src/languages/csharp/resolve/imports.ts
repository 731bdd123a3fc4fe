import { folderOf } from "../../../base/paths.ts";
import { NamespacedResolver, outward } from "../../shared/resolve/namespaced.ts";

export class CSharpResolver extends NamespacedResolver {
  protected readonly family = "csharp";
  protected readonly ecosystem = "nuget";
  private globalUsings?: Map<string, string[]>;

  protected spellings(from: string, name: string): string[] {
    const enclosing = this.around.namespaces.declaredBy(from).flatMap(outward).filter(Boolean);
    return [name, ...enclosing.map((namespace) => `${namespace}.${name}`)];
  }

  protected openNamespaces(path: string): string[] {
    const { namespaces } = this.around;
    if (!this.globalUsings) {
      this.globalUsings = new Map();
      for (const [file, { summary }] of namespaces.index.entries()) {
        const globalUsings = (summary.header?.globalImports ?? []).map((name) => name.replace("global::", ""));
        if (globalUsings.length > 0)
          this.globalUsings.getOrInsertComputed(this.assemblyOf(file), () => []).push(...globalUsings);
      }
    }
    return [...namespaces.declaredBy(path).flatMap(outward), ...(this.globalUsings.get(this.assemblyOf(path)) ?? [])];
  }

  private assemblyOf(path: string): string {
    return this.around.layout.packagesAround(folderOf(path), "nuget").find(({ name }) => name)?.folder ?? "";
  }
}
