declare module "*.gz" {
  /** The path of the embedded file; import it `with { type: "file" }`. */
  const path: string;
  export default path;
}

declare module "*.sha256" {
  const text: string;
  export default text;
}

declare module "*.scm" {
  const text: string;
  export default text;
}

declare module "@ast-grep/wasm/wasm_bg.js" {
  export * from "@ast-grep/wasm";
  export function __wbg_set_wasm(exports: unknown): void;
}
