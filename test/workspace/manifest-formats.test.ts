import { expect, test } from "bun:test";
import { manifestFormatOf } from "../../src/workspace/manifest-formats/index.ts";

const requiredBy = (file, text) =>
  manifestFormatOf(file)
    .parse(text, file)
    .requires.map(({ name, version, kind }) => `${name} ${version} ${kind}`);

test.each([
  ["requirements.txt", "# Web\na>=2  # why\nb==1 \\\n  --hash=sha256:00\n", ["a >=2 runtime", "b ==1 runtime"]],
  ["setup.cfg", "[options]\nInstall-Requires =\n  a>=2\n  b==1\n", ["a >=2 runtime", "b ==1 runtime"]],
  ["go.mod", "module m\nrequire ()\nrequire (\n\ta v1 // indirect\n)\n", ["a v1 indirect"]],
  ["Gemfile", 'gem "a", "1"\ngroup :test do\n  gem "b", "2"\nend\n', ["a 1 runtime", "b 2 dev"]],
  ["build.gradle", 'api "g:a:1"\ntestImplementation(\n  "g:b:2"\n)\n', ["g:a 1 runtime", "g:b 2 dev"]],
])("%s is read whatever its lines end in", (file, text, expected) => {
  for (const end of ["\n", "\r\n", "\r"]) expect(requiredBy(file, text.replaceAll("\n", end))).toEqual(expected);
});
