import { groupsNamed, lastArgument, methodsIn, type Routing, routes, startsWithPath } from "../routers.ts";
import { type Framework, nameOf } from "../source.ts";
import { METHOD } from "../urls.ts";

const routing: Routing = { group: groupsNamed(/^MapGroup$/) };
const MAP = /^(?:Map|Use(?=HealthChecks))(Get|Post|Put|Patch|Delete|Methods|HealthChecks|Forwarder|Hub|)$/;

/** ASP.NET's minimal APIs, and Convey's endpoints. */
export const aspnet: Framework = {
  languages: ["csharp"],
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
    "UseEndpoints",
    "UseDispatcherEndpoints",
  ],
  read(call, source) {
    const isListed =
      METHOD.test(call.name) && /^Use\w*Endpoints$/.test(source.sketch.calls[call.within ?? -1]?.name ?? "");
    const verb = isListed && typeof call.args[0]?.value === "string" ? call.name : MAP.exec(call.name)?.[1];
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
