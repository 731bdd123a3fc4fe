import { afterAll, expect, test } from "bun:test";
import { connect } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";

const root = makeWorkspace({
  app: {
    "url.py": `def prepare(url):
    """A scheme is what comes before the colon."""
    if ":" not in url:
        raise MissingScheme(
            f"Invalid URL {url!r}: No scheme supplied. "
            f"Perhaps you meant https://{url}?"
        )
`,
    "pool.go":
      'package app\n\nfunc Take(n int) error {\n\treturn fmt.Errorf("pool %q has only %d free slots left", name, n)\n}\n',
    "limit.rb": 'def check(n)\n  raise Limit::Error, "number of parameters (#{n}) exceeds limit (#{MAX})"\nend\n',
    "Check.java": 'class Check {\n  static final String NULL_AT = "The array has a null element at index: %d";\n}\n',
    "tests/test_url.py":
      'def test_it():\n    assert error == "Invalid URL a: No scheme supplied. Perhaps you meant https://a?"\n',
  },
});
const server = await connect(root);
afterAll(server.close);
const ask = (query) => server.text("query", { query, project: "app" });

test.each([
  ["MissingScheme: Invalid URL 'x.org': No scheme supplied. Perhaps you meant https://x.org?", "url.py", "if "],
  ['panic: pool "main" has only 3 free slots left', "pool.go", "Errorf"],
  ["Limit::Error: number of parameters (5000) exceeds limit (4096)", "limit.rb", "raise"],
  ["The array has a null element at index: 3", "Check.java", "NULL_AT"],
])("%s gives the one place that writes it", async (query, file, shown) => {
  const text = await ask(query);
  expect(text).toStartWith(`${file}:`);
  expect(text).toContain(shown);
  expect(text).toEndWith("[route exact: 1 matched, 0 withheld]");
});

test.each(["why does the pool have no free slots", "what comes before the colon in a scheme"])(
  "a question that only shares words with a string or a comment is ranked: %s",
  async (query) => expect(await ask(query)).toContain("[route ranked"),
);
