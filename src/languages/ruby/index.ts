import wasm from "../../../assets/packed/grammars/ruby.wasm.gz" with { type: "file" };
import { HASH_COMMENTS, isNotPrivate, type Language } from "../language.ts";
import { blanking, SINGLE_QUOTED, STRING } from "../shared/bare-code.ts";
import { pathsMatching } from "../shared/links.ts";
import { unquote } from "../shared/names.ts";
import branches from "./branches.scm" with { type: "text" };
import query from "./definitions.scm" with { type: "text" };
import { stackFrames } from "./stack-frames.ts";

export const ruby: Language = {
  id: "ruby",
  name: "Ruby",
  stackFrames,
  extensions: [".rb", ".rake", ".gemspec", ".ru"],
  lexicon: { hasHashComments: true, isBare: true, interpolation: /#\{([^{}]*)\}/g },
  fileNames: ["Rakefile", "Gemfile", "Guardfile", "Podfile", "Fastfile", "Vagrantfile"],
  shebangs: ["ruby", "jruby"],
  testFiles: /_(?:spec|test)\.rb$|^test_/,
  grammar: {
    wasm,
    query,
    branches,
    usage: async () => (await import("./usage.ts")).rubyReaders,
    comments: HASH_COMMENTS,
    splitName: (written) => unquote(written.replace(/^:+/, "")).split("::"),
    isExported: isNotPrivate,
  },
  bareCode: blanking(STRING, SINGLE_QUOTED, "#.*"),
  links: { paths: pathsMatching(/(?<![\w.:])(?:::)?[A-Z]\w*(?:::[A-Z]\w*)*/g) },
};
