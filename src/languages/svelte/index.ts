import type { Language } from "../language.ts";
import { vue } from "../vue/index.ts";

export const svelte: Language = { ...vue, id: "svelte", name: "Svelte", extensions: [".svelte"] };
