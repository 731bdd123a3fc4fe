import { dlopen, type FFIFunction } from "bun:ffi";
import { readFileSync } from "node:fs";

export const O_CLOEXEC = 0o2000000;

/** Functions of the C library that this Linux process has loaded, glibc or musl. Throws where there is none. */
export function openLibc<const Functions extends Record<string, FFIFunction>>(functions: Functions) {
  const [path = "libc.so.6"] =
    /\/\S*\/(?:libc\.so\.6|ld-musl-\S+)$/m.exec(readFileSync("/proc/self/maps", "utf8")) ?? [];
  return dlopen(path, functions).symbols;
}
