import { folderOf } from "../../base/paths.ts";
import type { ProjectIndex } from "../../index/project-index.ts";
import { isVendored } from "../../syntax/file-role.ts";
import { itemsOf } from "../../syntax/sketch/form.ts";
import type { Found } from "../site.ts";
import { type Framework, lastName, nameOf } from "../source.ts";

export interface Rpc {
  service: string;
  method: string;
}

/** By the file's name, a method's full name. Generated stubs tell of a `.proto` that is not checked out. */
const DECLARATIONS: [file: RegExp, method: RegExp][] = [
  [/\.proto$/, /(\w+)\.(\w+)$/],
  [/\.pb\.go$|_pb2_grpc\.py$/, /^(?!Unimplemented)([A-Z][A-Za-z\d]*)(?:Server|Servicer)\.([A-Z]\w*)$/],
  [/Grpc\.java$/, /(\w+)Grpc\.get(\w+)Method$/],
  [/Grpc\.cs$/, /(\w+)\.\1Base\.(\w+)$/],
];

export function rpcsOf(index: ProjectIndex): Rpc[] {
  return DECLARATIONS.flatMap(([file, declaration]) =>
    index
      .filesWhere((_, path) => file.test(path) && (path.endsWith(".proto") || !isVendored(path)))
      .flatMap(({ path }) => index.factsOf(path)?.definitions ?? [])
      .flatMap(({ kind, name }) => {
        const [, service, method] = (kind === "method" && declaration.exec(name)) || [];
        return service && method ? [{ service, method }] : [];
      }),
  );
}

/** gRPC's own service, whose `.proto` comes with its libraries. */
const HEALTH = ["Check", "Watch"].map((method) => ({ service: "Health", method }));

const snakeCase = (name: string): string => name.replace(/(?<=[a-z\d])(?=[A-Z])/g, "_").toLowerCase();
const spellingsOf = (method: string): string[] => [
  method,
  method[0]?.toLowerCase() + method.slice(1),
  snakeCase(method),
];

/** The names that protoc's plugins give to a service's base class, and to its stubs. */
const serverWords = (name: string): string[] => [
  `${name}Servicer`,
  `add_${name}Servicer_to_server`,
  `${name}ImplBase`,
  `${name}CoroutineImplBase`,
  `${name}Base`,
  `Unimplemented${name}Server`,
  `Register${name}Server`,
  `${name}Server`,
  `${snakeCase(name)}_server`,
];
const clientWords = (name: string): string[] => [
  `${name}Client`,
  `New${name}Client`,
  `${name}Stub`,
  `${name}BlockingStub`,
  `${name}FutureStub`,
  `${name}CoroutineStub`,
];

/** What implements and calls the services that the workspace declares. */
export function grpc(declared: readonly Rpc[]): Framework {
  const rpcs = [...new Map([...declared, ...HEALTH].map((rpc) => [`${rpc.service}/${rpc.method}`, rpc])).values()];
  const services = [...new Set(rpcs.map(({ service }) => service))];
  const byCall = Map.groupBy(
    rpcs.flatMap((rpc) =>
      [...new Set([...spellingsOf(rpc.method), `${rpc.method}Async`])].map((name) => ({ name, ...rpc })),
    ),
    ({ name }) => name,
  );
  return {
    words: services
      .flatMap((name) => [...serverWords(name), ...clientWords(name)])
      .concat(declared.flatMap(({ service, method }) => [service, method])),
    read(call, source) {
      if (source.isGenerated) return [];
      if (call.name === "addService") {
        const [definition, handlers] = call.args.map(({ value }) => value);
        return itemsOf(handlers).flatMap(({ label, value }) =>
          (byCall.get(label ?? lastName(value)) ?? [])
            .filter(({ service }) => nameOf(definition)?.includes(service))
            .map(({ service, method }) => {
              const site = source.site(call, { kind: "rpc", role: "server", name: `${service}/${method}` }, value);
              const { path = site.path, definition: { line = site.line } = {} } = (nameOf(value) && site.symbol) || {};
              return { ...site, path, line, end: line };
            }),
        );
      }
      const receiver = source.receiverText(call).replaceAll("_", "").toLowerCase();
      const fitting = (byCall.get(call.name) ?? []).filter(
        ({ service }) =>
          source.mentions(...clientWords(service)) ||
          (source.mentions(service) && source.mentions("grpc", "ClientGrpc")),
      );
      const named = fitting.filter(({ service }) => receiver.includes(service.toLowerCase().replace(/service$/, "")));
      const meant = /client|stub|svc|grpc/.test(receiver) ? (named.length > 0 ? named : fitting) : named;
      return meant.map(({ service, method }) =>
        source.site(call, { kind: "rpc", role: "client", name: `${service}/${method}` }),
      );
    },
    readFile(source) {
      const { path, definitions } = source;
      return (source.isGenerated ? [] : definitions).flatMap((definition) =>
        (/method|function/.test(definition.kind) ? (byCall.get(definition.shortName) ?? []) : [])
          .filter(({ service }) => {
            const head = definitions[definition.parent]?.signature;
            if (definition.decorators?.includes("GrpcMethod")) return definition.decorators.includes(service);
            if (head)
              return (
                new RegExp(`\\b${service}(?:Servicer|(?:Coroutine)?ImplBase|Base|Server|::Service)\\b`).test(head) ||
                (source.language === "python" && source.mentions(`add_${service}Servicer_to_server`))
              );
            const isInGo =
              source.language === "go" &&
              /\*\w+\.\w+.*error/.test(definition.signature) &&
              definition.kind === "method";
            return (
              (isInGo &&
                (source.mentions(...serverWords(service)) ||
                  // Go needs no word of the interface that a type implements.
                  (/Server\.\w+$/.test(definition.name) &&
                    /Context, \w+ \*\w+\.\w+\) \(\*/.test(definition.signature)) ||
                  source.project.all.some(
                    (other) =>
                      folderOf(other.path) === folderOf(path) &&
                      !other.isGenerated &&
                      other.mentions(...serverWords(service)),
                  ))) ||
              (source.language === "rust" && source.mentions(...serverWords(service)))
            );
          })
          .map(
            ({ service, method }): Found => ({
              kind: "rpc",
              role: "server",
              name: `${service}/${method}`,
              path,
              line: definition.line,
              end: definition.line,
              symbol: { path, definition },
            }),
          ),
      );
    },
  };
}
