// The address that an HTTP client was made with.
import type { Call, Term } from "../../syntax/sketch/form.ts";
import { classAround } from "../parameters.ts";
import { argument, lastName, nameOf, type Source } from "../source.ts";
import { textsOf } from "../texts.ts";
import { type Place, resolved } from "../values.ts";

const LIBRARY = /^(?:axios|got|ky|requests|httpx)$/;

function baseIn(call: Call): Term | undefined {
  const isSetter =
    /^(?:baseUrl|base_uri|rootUri|SetBaseURL|SetHostURL|RestClient)$/.test(call.name) ||
    (call.name === "=" && /^(?:Base(?:Address|URL)|root)$/i.test(lastName(call.receiver))) ||
    (call.name === "create" && /^(?:Web|Rest)Client$/.test(lastName(call.receiver)));
  if (isSetter) return call.args[0]?.value;
  if (lastName(call.receiver) === "Faraday" && call.name === "new") return argument(call, /^url$/, 0);
  return argument(call, /^(?:base_?(?:url|uri|address)|prefixUrl)$/i);
}

const basesAmong = (calls: Call[], place: Place): string[] =>
  calls.flatMap((call) => {
    const base = baseIn(call);
    return base === undefined ? [] : textsOf(base, { ...place, line: call.line }).slice(0, 1);
  });

/** ASP.NET gives a class its client where it is registered, by the class's name or by one that it asks for. */
function registeredBases(source: Source, names: (Term | undefined)[]): string[] {
  return ["AddHttpClient", "AddRefitClient"]
    .flatMap((name) => source.project.callsOf(name))
    .filter(([, call]) => [...(call.typeArgs ?? []), call.args[0]?.value].some((name) => name && names.includes(name)))
    .flatMap(([other, call]) => {
      const last = other.after(call).at(-1) ?? call;
      const inside = other.calls.filter(({ line }) => call.line <= line && line <= last.end);
      return basesAmong(inside, { source: other, line: call.line });
    });
}

/** Refit's `RestService.For<T>(address)`, or that with a client whose base is set beside it. */
function refitBases(source: Source, name: string | undefined): string[] {
  return source.project.mentioning("RestService").flatMap((other) =>
    other.calls
      .filter((call) => call.name === "For" && name !== undefined && call.typeArgs?.[0] === name)
      .flatMap(({ args, line }) => {
        const given = textsOf(args[0]?.value, { source: other, line }).filter((text) => text.includes("//"));
        return given.length > 0 ? given : basesAmong(other.calls, { source: other, line });
      }),
  );
}

/** The base of a class's or an interface's registered client. */
export function registeredBase(source: Source, name: string | undefined): string | undefined {
  const asked = source.calls.filter((call) => call.name === "CreateClient").map(({ args }) => args[0]?.value);
  const bases = new Set(
    source.language === "csharp" ? [...registeredBases(source, [name, ...asked]), ...refitBases(source, name)] : [],
  );
  return bases.size === 1 ? [...bases][0] : undefined;
}

/** The base of the client in a call's receiver: from what made that client, or else the only one in its file. */
export function baseOf(call: Call, source: Source): string {
  const chain = source.chainOf(call);
  const root = nameOf((chain.at(-1) ?? call).receiver) ?? call.name;
  if (/^(?:fetch|<form>|\$|window|navigator|EventSource)$/.test(root)) return "";
  const place = { source, line: call.line };
  const made = resolved({ name: root }, place).flatMap(([term, at]) => {
    const last = at.source.callIn(term);
    return last ? basesAmong([last, ...at.source.chainOf(last)], at) : [];
  });
  const imported = source.imported(root);
  const [home = source] = source.project.at(imported ? [imported.path] : []);
  const found = [basesAmong(chain, place), made].find((some) => some.length > 0);
  // A library's own functions have only the default that is assigned to it.
  const defaults =
    !imported && LIBRARY.test(root) && !source.bindings.has(root)
      ? basesAmong(
          source.calls.filter(({ name }) => name === "="),
          place,
        )
      : undefined;
  const bases = new Set(
    found ?? defaults ?? source.project.once(home.sketch, () => basesAmong(home.calls, { source: home, line: 1 })),
  );
  const base = bases.size === 1 ? [...bases][0] : registeredBase(source, classAround(source, call.line)?.shortName);
  return base === undefined ? "" : `${base}/`;
}
