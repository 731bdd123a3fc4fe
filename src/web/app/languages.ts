export interface Language {
  name: string;
  colour: string;
  /** highlight.js's name for it. */
  grammar?: string;
}

/** A language, and the formats that the server reports for it. */
const TABLE: [name: string, colour: string, grammar: string | undefined, formats: string][] = [
  ["C", "#8896b3", "c", "c"],
  ["C++", "#e0608f", "cpp", "cpp"],
  ["C#", "#9b6fdd", "csharp", "csharp"],
  ["CMake", "#c9645c", "cmake", "cmake"],
  ["CSS", "#a678de", "scss", "css scss less"],
  ["Dart", "#2bb8ad", "dart", "dart"],
  ["Diff", "#86a86b", "diff", "diff patch"],
  ["Docker", "#4a94b8", "dockerfile", "dockerfile"],
  ["Elixir", "#a074c4", "elixir", "elixir"],
  ["Go", "#2fb0d4", "go", "go"],
  ["GraphQL", "#dd5fb2", "graphql", "graphql gql"],
  ["Groovy", "#58a0b8", "groovy", "groovy gradle"],
  ["Haskell", "#8a7bc4", "haskell", "haskell"],
  ["HCL", "#9470e0", "ruby", "hcl"],
  ["HTML", "#e8714f", "xml", "html htm ejs erb hbs"],
  ["INI", "#9aa5a0", "ini", "ini cfg conf properties"],
  ["Java", "#d1903c", "java", "java"],
  ["JavaScript", "#e0bd3c", "javascript", "javascript"],
  ["JSON", "#8fb04e", "json", "json jsonc json5 jsonl ipynb"],
  ["Kotlin", "#a97bff", "kotlin", "kotlin"],
  ["Lock file", "#a39a8c", undefined, "lock sum"],
  ["Lua", "#6577dc", "lua", "lua"],
  ["Make", "#6fa35a", "makefile", "makefile mk"],
  ["Markdown", "#4fb39a", "markdown", "markdown"],
  ["Objective-C", "#5f9bf0", "objectivec", "m mm"],
  ["Perl", "#45a3bf", "perl", "pl pm perl"],
  ["PHP", "#8189c9", "php", "php"],
  ["PowerShell", "#5681c4", "powershell", "ps1 psm1"],
  ["Protobuf", "#6aa6a0", "protobuf", "proto"],
  ["Python", "#5291d6", "python", "python"],
  ["reStructuredText", "#66b58a", undefined, "rst"],
  ["Ruby", "#dd5a62", "ruby", "ruby"],
  ["Rust", "#e58a55", "rust", "rust"],
  ["Scala", "#d9566c", "scala", "scala"],
  ["Shell", "#7cbd55", "bash", "bash"],
  ["SQL", "#dd9d3a", "sql", "sql"],
  ["Svelte", "#f0703f", "xml", "svelte"],
  ["SVG", "#dba35e", "xml", "svg"],
  ["Swift", "#ee6f52", "swift", "swift"],
  ["Text", "#9aa3b0", undefined, "txt adoc license"],
  ["TOML", "#b58a78", "ini", "toml"],
  ["TypeScript", "#4f8ce8", "typescript", "typescript tsx"],
  ["Vue", "#46b884", "xml", "vue"],
  ["XML", "#6c9fc2", "xml", "xml xsd csproj props targets plist"],
  ["YAML", "#cf7596", "yaml", "yaml yml"],
  ["Zig", "#e8a13f", "c", "zig"],
];

export const OTHER: Language = { name: "Other", colour: "#8b93a1" };

const BY_FORMAT = new Map(
  TABLE.flatMap(([name, colour, grammar, formats]) => {
    const language: Language = { name, colour, grammar };
    return formats.split(" ").map((format) => [format, language] as const);
  }),
);

/** Stack labels that are not the name of a language. */
const FORMAT_OF_STACK: Record<string, string> = {
  "Node.js": "javascript",
  "C/C++": "cpp",
  ".NET": "csharp",
  Unity: "csharp",
  Gradle: "gradle",
  Terraform: "hcl",
};

export function stackColour(label: string): string {
  const named = [...BY_FORMAT.values()].find(({ name }) => name === label);
  return (named ?? languageOf(FORMAT_OF_STACK[label] ?? "")).colour;
}

export function languageOf(format: string): Language {
  return BY_FORMAT.get(format) ?? OTHER;
}
