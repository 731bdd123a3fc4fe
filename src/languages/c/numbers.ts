// The arithmetic types, each under one name. Widths are those of 64-bit Unix.

/** Narrower than `int`, which they are promoted to. */
export const SMALL_NUMBERS = new Set("bool char schar uchar short ushort wchar_t char8_t char16_t".split(" "));

/** Arithmetic on two of these gives the later. */
export const WIDE_NUMBERS = "int char32_t uint long ulong longlong ulonglong float double longdouble".split(" ");

export const NUMBER_ALIASES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    schar: "int8_t",
    uchar: "uint8_t",
    short: "int16_t",
    ushort: "uint16_t",
    int: "int32_t",
    uint: "uint32_t",
    long: "int64_t ssize_t ptrdiff_t intptr_t intmax_t off_t time_t streamsize streamoff difference_type",
    ulong: "uint64_t size_t uintptr_t uintmax_t size_type",
  }).flatMap(([type, aliases]) => aliases.split(" ").map((alias) => [alias, type] as const)),
);

/** The name of a type that is written with keywords, such as `unsigned long int`. */
export function primitiveName(written: string): string {
  const words = written.split(/\s+/);
  const size = words.filter((word) => !/^(?:signed|unsigned|int|const|volatile)$/.test(word)).join("") || "int";
  if (words.includes("unsigned")) return `u${size}`;
  return size === "char" && words.includes("signed") ? "schar" : (NUMBER_ALIASES.get(size) ?? size);
}

export function typeOfNumber(literal: string): string {
  if (/^[-+]?0x/i.test(literal) ? /p/i.test(literal) : /[.e]/i.test(literal))
    return /f$/i.test(literal) ? "float" : /l$/i.test(literal) ? "longdouble" : "double";
  const suffix = /[ul]*$/i.exec(literal)?.[0].toLowerCase() ?? "";
  return (suffix.includes("u") ? "u" : "") + ("long".repeat(suffix.replace("u", "").length) || "int");
}
