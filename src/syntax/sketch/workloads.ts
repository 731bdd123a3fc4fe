// What compose files and Kubernetes manifests run.
import type { Definition } from "../../languages/shared/facts.ts";

/** The lines that describe one running service, and its names: its own, its images' and its build folder's. */
export interface Workload {
  names: string[];
  line: number;
  end: number;
}

type ValueOf = (key: Definition) => string;

/** `ghcr.io/shop/cart:1.2` and `../cart/` are both `cart`. */
function lastNameIn(reference: string): string {
  const segments = reference.replace(/\$\{[^}]*\}|\{\{.*?\}\}/g, "").split("/");
  return (
    segments.findLast((segment) => /\w/.test(segment) && !/^Dockerfile/.test(segment))?.replace(/[:@].*/, "") ?? ""
  );
}

function composed(keys: Definition[], valueFor: ValueOf): Workload[] {
  const children = Map.groupBy(keys, ({ parent }) => parent);
  return keys.flatMap((key, at) => {
    const own = children.get(at) ?? [];
    const sources = own
      .filter(({ shortName }) => shortName === "image" || shortName === "build")
      .flatMap((source) => [source, ...(children.get(keys.indexOf(source, at)) ?? [])])
      .filter(({ shortName }) => /^(?:image|repository|build|context|dockerfile)$/.test(shortName));
    // Compose's first format and Helm's values have their services at the top.
    const isService = key.parent < 0 ? sources.length > 0 : keys[key.parent]?.name === "services" && own.length > 0;
    const names = [key.shortName, ...sources.map((source) => lastNameIn(valueFor(source)))];
    return isService && !key.shortName.startsWith("x-") ? [{ names, line: key.line, end: key.end }] : [];
  });
}

/** The keys of each Kubernetes object in a file. A top key that comes again starts the next. */
export function objectsIn(keys: Definition[]): Definition[][] {
  const objects: Definition[][] = [];
  const seen = new Set<string>();
  for (const key of keys) {
    if (objects.length === 0 || (key.parent < 0 && seen.has(key.name))) {
      objects.push([]);
      seen.clear();
    }
    if (key.parent < 0) seen.add(key.name);
    objects.at(-1)?.push(key);
  }
  return objects.filter((object) => object.some(({ name }) => name === "kind"));
}

function scheduled(object: Definition[], valueFor: ValueOf): Workload[] {
  if (!object.some(({ shortName }) => shortName === "containers")) return [];
  const names = object
    .filter(({ name }) => name === "metadata.name" || name.endsWith(".containers.image"))
    .map((key) => lastNameIn(valueFor(key)));
  return [{ names, line: object[0]?.line ?? 0, end: object.at(-1)?.end ?? 0 }];
}

export function workloadsIn(keys: Definition[], valueFor: ValueOf): Workload[] {
  const objects = objectsIn(keys);
  return objects.length > 0 ? objects.flatMap((object) => scheduled(object, valueFor)) : composed(keys, valueFor);
}
