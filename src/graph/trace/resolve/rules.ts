import type { Declaration, DialectName, Space } from "../../../languages/shared/usage-form.ts";

/** All that the resolver knows of one language. */
export interface Rules {
  /** Whether a declaration can be what a name means where it stands. */
  fits(declaration: Declaration, space: Space, isMember: boolean): boolean;
  /** Every receiver has a declared type, so a member that is not found is not one that was added at run time. */
  isTyped?: boolean;
  /** Functions of one name are different functions, told apart by their arguments. */
  overloads?: boolean;
  /** A bare name may mean a member of the enclosing type. */
  impliesReceiver?: boolean;
  /** An assignment declares its name for the whole function. */
  rebinds?: boolean;
  /** Importers of a file see what it imports. */
  reexports?: boolean;
  /** A module sees nothing of the one around it, and an unknown first segment is a crate. */
  hasCrates?: boolean;
  /** A type implements an interface by having its methods. */
  isStructural?: boolean;
  /** The top-level names of one file may be visible in another that does not import it. */
  hasGlobals?: boolean;
  hasGlobalImports?: boolean;
  /** Read from words and definitions alone, so what is not bound may still be anything in the project. */
  isLoose?: boolean;
  /** Joins a module's name to that of one inside it. */
  separator?: string;
}

const isValue = ({ kind }: Declaration): boolean => kind === "variable" || kind === "function";

function fitsEcmascript(declaration: Declaration, space: Space): boolean {
  const { kind, isAbstract } = declaration;
  if (space === "type") return !isValue(declaration);
  return kind !== "alias" && kind !== "generic" && !(kind === "type" && isAbstract);
}

function fitsJava(declaration: Declaration, space: Space): boolean {
  if (declaration.kind === "import") return true;
  if (space === "type") return !isValue(declaration);
  return (declaration.kind === "function") === (space === "call") && !declaration.isConstructor;
}

function fitsRust(declaration: Declaration, space: Space, isMember: boolean): boolean {
  const { kind, isStatic } = declaration;
  if (space === "type") return !isValue(declaration);
  if (isMember && space === "call") return kind !== "variable" || isStatic === true;
  return kind !== "module";
}

const fitsTypeOrAny = (declaration: Declaration, space: Space): boolean =>
  !declaration.isConstructor && (space !== "type" || !isValue(declaration));

export const RULES: Record<DialectName, Rules> = {
  ecmascript: { fits: fitsEcmascript, reexports: true, hasGlobals: true },
  python: { fits: () => true, rebinds: true, reexports: true, separator: "." },
  go: { fits: fitsTypeOrAny, isTyped: true, isStructural: true },
  java: { fits: fitsJava, isTyped: true, overloads: true, impliesReceiver: true, separator: "." },
  csharp: {
    fits: fitsTypeOrAny,
    isTyped: true,
    hasGlobalImports: true,
    overloads: true,
    impliesReceiver: true,
    separator: ".",
  },
  rust: { fits: fitsRust, isTyped: true, overloads: true, reexports: true, hasCrates: true },
  other: { fits: fitsTypeOrAny, impliesReceiver: true, isLoose: true },
};

const FAMILIES = [
  ["javascript", "typescript", "tsx", "vue", "svelte", "astro"],
  ["java", "kotlin", "scala"],
  ["c", "cpp"],
];

/** Whether code in one language can call code in the other directly. */
export function areAkin(a: string | undefined, b: string | undefined): boolean {
  return a === b || FAMILIES.some((family) => family.includes(a ?? "") && family.includes(b ?? ""));
}

/** Whether types of one full name are one type, wherever they are written. */
export const reopens = (language: string | undefined): boolean => language === "ruby" || language === "kotlin";

/** Of the languages that are read loosely, those in which a bare call may be to a method that is mixed in or in scope. */
export const callsMethodsBare = (language: string | undefined): boolean =>
  ["ruby", "kotlin", "swift", "scala", "dart", "cpp"].includes(language ?? "");
