/** The text on either side of a name where it could be declared. A side that is left out can be anything. */
export type Site = { before?: RegExp; after?: RegExp };

export interface DeclarationSites {
  /** They must cover every form that the language's query captures. */
  sites: Site[];
  /** Statements that list names and declare none. */
  imports?: RegExp;
  /** What continues a name, where that is more than `\w`. */
  nameCharacter?: RegExp;
}
