import type { Definition } from "../../languages/shared/facts.ts";
import type { Call } from "../../syntax/sketch/form.ts";
import { basesOf } from "../classes.ts";
import type { Found } from "../site.ts";
import { argument, type Framework, type Source } from "../source.ts";
import { variableRead } from "../texts.ts";

/** A library's key is taken for a variable if it is written like one. */
const VARIABLE = /^[A-Z][A-Z\d_]+$/;
const PLACEHOLDER = /\$\{\??([A-Z][A-Z\d_]+)[:}]/g;
/** A Go struct's tag, or clap's attribute. */
const TAGGED = /\b(?:env|envconfig)(?::| = )"([A-Z][A-Z\d_]+)[",]/;
/** Compose files and CI have placeholders too, but fill them before any service runs. */
const APP_CONFIG = /(?:^|\/)(?:application|bootstrap)[^/]*\.(?:ya?ml|properties)$/;

/** NestJS's `ConfigService`, .NET's `IConfiguration`, viper and python-decouple look in the environment. */
function keyRead(call: Call, source: Source): string | undefined {
  const key = call.args[0]?.value;
  const isLookup =
    (/^(?:\[\]|get|getOrThrow|Get[A-Z]\w*)$/.test(call.name) &&
      /config(?:uration|Service)\b|\bviper\b/i.test(source.receiverText(call))) ||
    (call.name === "config" && source.mentions("decouple", "starlette"));
  return isLookup && typeof key === "string" && VARIABLE.test(key) ? key : undefined;
}

/** pydantic fills each field of a settings class from the variable of its name. */
function settingsFields(source: Source, holder: Definition): [string, Definition][] {
  const classes = [{ source, definition: holder }, ...basesOf({ source, definition: holder })];
  if (!classes.some(({ definition }) => /\(.*\bBaseSettings\b/.test(definition.signature))) return [];
  const isInside = ({ line }: { line: number }): boolean => holder.line < line && line <= holder.end;
  const prefix =
    source.calls
      .filter(isInside)
      .map((call) => argument(call, /^env_prefix$/))
      .find(Boolean) ?? source.bindings.get("env_prefix")?.find(isInside)?.value;
  return source.definitions
    .filter(
      ({ parent, signature }) => source.definitions[parent] === holder && /^(?!model_config|_)\w+ *:/.test(signature),
    )
    .map((field) => {
      const made = source.calls.find(({ name, line }) => name === "Field" && field.line <= line && line <= field.end);
      const alias = made && argument(made, /^(?:env|alias|validation_alias)$/);
      const name = typeof alias === "string" ? alias : `${typeof prefix === "string" ? prefix : ""}${field.shortName}`;
      return [name.toUpperCase(), field];
    });
}

export const environment: Framework = {
  words:
    "env Env ENV _ENV environ getenv Getenv get_env fetch_env LookupEnv getEnv GetEnv GetEnvironmentVariable envconfig BaseSettings configService ConfigService Configuration IConfiguration viper decouple springframework".split(
      " ",
    ),
  paths: /(?:\.ya?ml|\.properties|appsettings(?:\.\w+)?\.json|\.conf(?:\.\w+)?)$|(?:Docker|Container)file[^/]*$/,
  read(call, source) {
    const isSet = call.name === "setenv" && source.language === "text";
    const name = isSet
      ? call.args[0]?.value
      : (variableRead(call, { source, line: call.line }) ?? keyRead(call, source));
    return typeof name === "string"
      ? [source.site(call, { kind: "env", role: isSet ? "server" : "client", name })]
      : [];
  },
  readFile(source) {
    const { path, definitions, sketch, language } = source;
    const siteAt = (name: string, line: number, definition?: Definition): Found => ({
      kind: "env",
      role: "client",
      name,
      path,
      line,
      end: line,
      symbol: definition && { path, definition },
    });
    const fields = definitions.flatMap((definition): [string, Definition][] => {
      if (definition.kind === "class" && language === "python") return settingsFields(source, definition);
      const name = definition.kind === "field" && TAGGED.exec(`${definition.decorators} ${definition.signature}`)?.[1];
      return name ? [[name, definition]] : [];
    });
    const injected = source.calls.filter(({ isAnnotation, name }) => isAnnotation && name === "Value");
    const texts = APP_CONFIG.test(path)
      ? sketch.bindings
      : injected.map(({ args, line }) => ({ value: args[0]?.value, line }));
    return [
      ...fields.map(([name, field]) => siteAt(name, field.line, field)),
      ...texts.flatMap(({ value, line }) =>
        [...(typeof value === "string" ? value.matchAll(PLACEHOLDER) : [])].map(([, name = ""]) => siteAt(name, line)),
      ),
    ];
  },
};
