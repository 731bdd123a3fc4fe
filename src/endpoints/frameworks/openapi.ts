import { nearestTo } from "../../base/folders.ts";
import { routeAt } from "../routers.ts";
import type { Found } from "../site.ts";
import type { Framework } from "../source.ts";

const GENERATED_INTERFACE = /(?:\bimplements\b|:).*\w(?:Api|ApiDelegate|Resource|ControllerBase)\b/;

/** A server whose interface is generated from an OpenAPI document at build time. Its methods are named by `operationId`. */
export const openapi: Framework = {
  languages: ["jvm"],
  words: ["Api", "ApiDelegate", "Response", "ResponseEntity"],
  paths: /(?:^|\/)(?:openapi|swagger)[\w.-]*\.json$/,
  read: () => [],
  readFile(source) {
    const { project, path, definitions } = source;
    const operations = project.once(openapi, () =>
      Map.groupBy(
        project.settings.flatMap((spec) =>
          spec.calls
            .filter(({ name }) => name === "operation")
            .map(({ args }) => ({ spec: spec.path, args: args.map(({ value }) => String(value)) })),
        ),
        ({ args: [id] }) => id,
      ),
    );
    return definitions.flatMap((definition): Found[] => {
      const [operation] = nearestTo(path, operations.get(definition.shortName) ?? [], ({ spec }) => spec);
      const isImplemented = operation && GENERATED_INTERFACE.test(definitions[definition.parent]?.signature ?? "");
      const isRouted = source.annotationsOf(definition).some(({ name }) => /Mapping$|^(?:[A-Z]+|Path)$/.test(name));
      if (!isImplemented || isRouted) return [];
      const [, method = "", route = ""] = operation.args;
      return [routeAt(source, definition, method, route)];
    });
  },
};
