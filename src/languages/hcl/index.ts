import wasm from "../../../assets/packed/grammars/hcl.wasm.gz" with { type: "file" };
import type { Language } from "../language.ts";
import { unquote } from "../shared/names.ts";
import query from "./definitions.scm" with { type: "text" };

/** Names a block as Terraform's expressions refer to it: `aws_vpc.main`, `var.region`, `data.aws_ami.base`. */
function splitName(written: string): string[] {
  const [type = "", ...labels] = (written.match(/"[^"]*"|[^\s"]+/g) ?? []).map(unquote);
  if (labels.length === 0) return [type];
  return type === "resource" ? labels : [type === "variable" ? "var" : type, ...labels];
}

export const hcl: Language = {
  id: "hcl",
  name: "HCL",
  extensions: [".tf", ".tfvars", ".hcl", ".tofu"],
  testFiles: /\.tftest\.hcl$/,
  grammar: {
    wasm,
    query,
    usage: async () => (await import("./usage.ts")).hclReaders,
    branches: undefined,
    comments: { line: ["#", "//"], block: ["/*", "*/"] },
    splitName,
    isExported: () => true,
  },
};
