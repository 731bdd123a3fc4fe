// The values that config and deployment files give to code.
import { nearestTo, stemOf } from "../base/folders.ts";
import { isInside } from "../base/paths.ts";
import { hole } from "../syntax/sketch/form.ts";
import type { Variable } from "./deployment-files.ts";
import type { Source } from "./source.ts";

/** The part of a config file's path below its service's folder, which may itself be in a `src`. */
const BELOW_SERVICE = /(?:^|\/)(?:src\/(?!(?:.*\/)?src\/).*|config\/.*|[^/]*)$/;

/** An entry of the service's file in another project's config server. */
function servedSetting(key: string, { project, path }: Source): string | undefined {
  return project.deployed?.configs
    .flatMap(([service, entries]) => (service === project.serviceOf(path) ? entries : []))
    .find(([name]) => name === key)?.[1];
}

/** An entry of the config files nearest to the code. */
export function setting(key: string, source: Source): string | undefined {
  const files = source.project.settings.filter(({ bindings }) => bindings.has(key));
  // A config server keeps each service's file under its name.
  const named = files.filter(({ path }) => source.path.split("/").includes(stemOf(path)));
  const general = files.filter(({ path }) => /^(?:application|bootstrap|appsettings|config)\b/.test(stemOf(path)));
  const own = general.filter(({ path }) => isInside(path.replace(BELOW_SERVICE, ""), source.path));
  const [nearest] = nearestTo(source.path, named.length > 0 ? named : own, ({ path }) => path);
  const value = (named.length > 0 ? undefined : servedSetting(key, source)) ?? nearest?.bindings.get(key)?.[0]?.value;
  return typeof value === "string"
    ? value.replace(/\$\{([\w.-]+)(?::([^}]*))?\}/g, (_, name, fallback) => fallback ?? hole(name))
    : undefined;
}

/** The value that some settings agree on, but for a host. */
function agreedValue(settings: Variable[]): string | undefined {
  const values = settings
    .map(([, value]) => value.replace(/^["']|["']$/g, ""))
    .filter((value) => /^[^\s${}]+$/.test(value));
  const paths = new Set(values.map((value) => value.replace(/^\w+:\/\/[^/]*|\/$/g, "")));
  return paths.size === 1 ? (values.find((value) => !/localhost|127\.0/.test(value)) ?? values[0]) : undefined;
}

/** What a variable is set to where the code's service is deployed, or else anywhere in its project's deployment. */
export function deployedValue(variable: string, { project, path }: Source): string | undefined {
  const { byService = [], common = [] } = project.deployed ?? {};
  const service = project.serviceOf(path);
  const own = byService.flatMap(([name, variables]) => (name === service ? variables : []));
  const all = project.once(deployedValue, () => {
    const set = project.settings
      .flatMap(({ calls }) => calls.filter(({ name }) => name === "setenv"))
      .map(({ args }) => args.map(({ value }) => String(value)) as Variable);
    return Map.groupBy([...set, ...common], ([name]) => name);
  });
  return agreedValue(own.filter(([name]) => name === variable)) ?? agreedValue(all.get(variable) ?? []);
}

/** Fills in Spring's `${key:default}`. */
export const withSettings = (text: string, source: Source): string =>
  text.replace(/\\?\$\{([\w.-]+)(?::([^}]*))?\}/g, (_, key, fallback) => setting(key, source) ?? fallback ?? hole(key));
