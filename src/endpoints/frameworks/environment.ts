import type { Framework } from "../source.ts";
import { variableRead } from "../texts.ts";
export const environment: Framework = {
  words:
    "env Env ENV _ENV environ getenv Getenv get_env fetch_env LookupEnv getEnv GetEnv GetEnvironmentVariable".split(
      " ",
    ),
  paths: /(?:\.ya?ml|\.properties|appsettings(?:\.\w+)?\.json|\.conf(?:\.\w+)?)$|(?:Docker|Container)file[^/]*$/,
  read(call, source) {
    const isSet = call.name === "setenv" && source.language === "text";
    const name = isSet ? call.args[0]?.value : variableRead(call, { source, line: call.line });
    return typeof name === "string"
      ? [source.site(call, { kind: "env", role: isSet ? "server" : "client", name })]
      : [];
  },
};
