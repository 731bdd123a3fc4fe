/** Tables keyed by this make the compiler name whatever a new language lacks. */
export type LanguageId = keyof typeof import("./all.ts");
