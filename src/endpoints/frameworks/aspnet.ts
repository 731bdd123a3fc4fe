import { groupsNamed, lastArgument, methodsIn, type Routing, routes, startsWithPath } from "../routers.ts";
import { type Framework, nameOf } from "../source.ts";

const routing: Routing = { group: groupsNamed(/^MapGroup$/) };
const MAP = /^(?:Map|Use(?=HealthChecks))(Get|Post|Put|Patch|Delete|Methods|HealthChecks|Forwarder|Hub|)$/;

/** ASP.NET's minimal APIs. */
export const aspnet: Framework = {
  languages: /^csharp$/,
  words: [
    "MapGet",
    "MapPost",
    "MapPut",
    "MapPatch",
    "MapDelete",
    "MapMethods",
    "MapHealthChecks",
    "MapForwarder",
    "MapHub",
    "UseHealthChecks",
  ],
  read(call, source) {
    const verb = MAP.exec(call.name)?.[1];
    if (verb === undefined || call.args.length === 0 || (verb === "" && !startsWithPath(call, source))) return [];
    const handler = lastArgument(call);
    return routes(
      routing,
      source,
      call,
      verb === "Methods" ? methodsIn(call.args[1]?.value, source) : [verb],
      call.args[0]?.value,
      nameOf(handler) ? handler : undefined,
    );
  },
};
