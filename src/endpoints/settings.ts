// The values that config and deployment files give to code.
import { nearestTo, stemOf } from "../base/folders.ts";
import { isInside } from "../base/paths.ts";
import { hole } from "../syntax/sketch/form.ts";
import type { Source } from "./source.ts";

/** An entry of the config files nearest to the code. */
export function setting(key: string, source: Source): string | undefined {
  const files = source.project.settings.filter(({ bindings }) => bindings.has(key));
  // A config server keeps each service's file under its name.
  const named = files.filter(({ path }) => source.path.split("/").includes(stemOf(path)));
  const general = files.filter(({ path }) => /^(?:application|bootstrap|appsettings|config)\b/.test(stemOf(path)));
  const own = general.filter(({ path }) =>
    isInside(path.replace(/(?:^|\/)(?:src\/.*|config\/.*|[^/]*)$/, ""), source.path),
  );
  const [nearest] = nearestTo(source.path, named.length > 0 ? named : own, ({ path }) => path);
  const value = nearest?.bindings.get(key)?.[0]?.value;
  return typeof value === "string"
    ? value.replace(/\$\{([\w.-]+)(?::([^}]*))?\}/g, (_, name, fallback) => fallback ?? hole(name))
    : undefined;
}

/** What the project's deployment files set a variable to, if they agree on all but a host. */
export function deployedValue(variable: string, { project }: Source): string | undefined {
  const all = project.once(deployedValue, () =>
    Map.groupBy(
      project.settings.flatMap(({ calls }) => calls.filter(({ name }) => name === "setenv")),
      ({ args }) => args[0]?.value,
    ),
  );
  const values = (all.get(variable) ?? [])
    .map(({ args }) => String(args[1]?.value).replace(/^["']|["']$/g, ""))
    .filter((value) => /^[^\s${}]+$/.test(value));
  const paths = new Set(values.map((value) => value.replace(/^\w+:\/\/[^/]*|\/$/g, "")));
  return paths.size === 1 ? (values.find((value) => !/localhost|127\.0/.test(value)) ?? values[0]) : undefined;
}

/** Fills in Spring's `${key:default}`. */
export const withSettings = (text: string, source: Source): string =>
  text.replace(/\\?\$\{([\w.-]+)(?::([^}]*))?\}/g, (_, key, fallback) => setting(key, source) ?? fallback ?? hole(key));
