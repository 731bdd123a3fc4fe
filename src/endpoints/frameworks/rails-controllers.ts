// The controller and action behind a Rails route, by the rules of ActionDispatch's mapper.
import { nearestTo } from "../../base/folders.ts";
import { pascalCase } from "../../languages/shared/translation.ts";
import type { Call, Term } from "../../syntax/sketch/form.ts";
import type { Found } from "../site.ts";
import { argument, type Source } from "../source.ts";

const RESOURCE = /^resources?$/;
/** With no target, `get "photos/search"` goes to `photos#search`. */
const SHORTHAND = /^\/?([-\w/]+)\/([-\w]+)$/;

const textIn = (term: Term | undefined): string | undefined => (typeof term === "string" ? term : undefined);

/** The call and the blocks around it, the innermost first. */
function scopesOf(call: Call, source: Source): Call[] {
  const outer = source.sketch.calls[call.within ?? -1];
  return [call, ...(outer ? scopesOf(outer, source) : [])];
}

/** A singular resource has no id in its path for a `collection` to drop. */
export const isInPluralResource = (call: Call, source: Source): boolean =>
  scopesOf(call, source).find(({ name }) => RESOURCE.test(name))?.name !== "resource";

/** A singular resource has a plural controller. An application sets its own inflections, so each usual one is tried. */
function controllersSetBy(scope: Call): string[] {
  const given = textIn(argument(scope, /^controller$/, scope.name === "controller" ? 0 : -1));
  const name = RESOURCE.test(scope.name) ? textIn(argument(scope, undefined, 0)) : undefined;
  if (given !== undefined) return [given];
  if (name === undefined) return [];
  return scope.name === "resources" ? [name] : [`${name}s`, `${name}es`, name.replace(/y$/, "ies"), name];
}

/** An engine or a package keeps its controllers elsewhere, and they are found by their class. */
function fileOf(controller: string, source: Source): string | undefined {
  const { index } = source.project.modules;
  const usual = `${source.path.replace(/config\/routes\b.*/, "")}app/controllers/${controller}_controller.rb`;
  if (index.fileAt(usual)) return usual;
  const others = index
    .definitionsNamed(`${pascalCase(controller.replace(/.*\//, ""))}Controller`)
    .filter(({ path }) => path.endsWith(`/${controller}_controller.rb`));
  const nearest = nearestTo(source.path, others, ({ path }) => path);
  return nearest.length === 1 ? nearest[0]?.path : undefined;
}

/** An action that is inherited, or is only a template, is given as its controller. */
export function actionOf(call: Call, source: Source, action: string, controller?: string): Found["symbol"] {
  const scopes = scopesOf(call, source);
  const modules = scopes.flatMap(
    (scope) => textIn(argument(scope, /^module$/, scope.name === "namespace" ? 0 : -1)) ?? [],
  );
  const names = controller ? [controller] : (scopes.map(controllersSetBy).find((some) => some.length > 0) ?? []);
  const path = names
    .map((name) => fileOf(name.startsWith("/") ? name.slice(1) : [...modules.toReversed(), name].join("/"), source))
    .find(Boolean);
  if (path === undefined) return undefined;
  const definitions = source.project.modules.index.factsOf(path)?.definitions ?? [];
  const holder = definitions.find(({ kind, shortName }) => kind === "class" && shortName.endsWith("Controller"));
  const definition = definitions.find(({ name }) => name === `${holder?.name}.${action}`) ?? holder;
  return definition && { path, definition };
}

/** For a route of one verb, whose target is `controller#action`, an action, or left to its path. */
export function targetOf(call: Call, source: Source, path: string, target: Term | undefined): Found["symbol"] {
  const actions = scopesOf(call, source).map((scope) => argument(scope, /^action$/));
  const written = textIn(target ?? actions.find(Boolean));
  if (target !== undefined && written === undefined) return undefined;
  const named = written ?? path.replace(SHORTHAND, "$1#$2").replaceAll("-", "_");
  const [action = "", controller] = named.split("#").reverse();
  return actionOf(call, source, action, controller);
}
