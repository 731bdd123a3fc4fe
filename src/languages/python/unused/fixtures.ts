// The pytest fixtures that nothing asks for. A test asks by a parameter's name or by a string, so any other mention counts.
import { fileNameOf } from "../../../base/paths.ts";
import type { Unit } from "../../../insight/unused/units.ts";
import { isProse } from "../../../syntax/file-role.ts";
import type { Codebase } from "../../shared/unused/conventions.ts";

/** With `autouse` it always runs, and with `name` it is asked for by another. */
const PLAIN_FIXTURE = /^@(?:\w+\.)?fixture(?:\((?![\s\S]*\b(?:autouse|name)\b)[^@]*\))?$/;
/** Plug-ins ask for fixtures that a project overrides. Most start with the plug-in's name, and these do not. */
const OF_PLUGINS =
  /^(?:app|client|config|loop|event_loop\w*|base_url|page|context|capabilities|live_server\w*|tmp\w*|(?:anyio|celery|vcr|qapp|browser|driver|chrome|firefox|django|docker|httpserver|sqlalchemy|alembic|_db)\w*)$|_(?:config|args|kwargs|options|settings|parameters|backend|dir|datadir)$/;
const PLUGIN = /\bpytest[-_]([a-z\d]+)/g;
const REQUIREMENTS = /^(?:pyproject\.toml|setup\.(?:py|cfg)|tox\.ini|Pipfile|.*requirements.*)$/;
const ASKS_BY_COMPUTED_NAME =
  /\b(?:getfixturevalue|lazy_fixture)\(\s*(?:f["']|["'][^"']*["']\s*[+%.]|[\w.]+\s*\+)|\bpytest_bdd\b/;

export function idleFixturesIn({ modules: { layout, index }, paths, text }: Codebase): (unit: Unit) => boolean {
  if (paths.some((path) => ASKS_BY_COMPUTED_NAME.test(text(path)))) return () => false;
  const plugins = new Set(
    layout.paths
      .filter((path) => REQUIREMENTS.test(fileNameOf(path)) || /(?:^|\/)requirements\//.test(path))
      .flatMap((path) => [...text(path).matchAll(PLUGIN)].map(([, name]) => name)),
  );
  // pytest-mock has only `mocker`, and many fixtures of a project's own start with `mock_`.
  plugins.delete("mock");
  return ({ owner, definition: { name, decorators = "" } }) => {
    if (owner || !PLAIN_FIXTURE.test(decorators.trim()) || OF_PLUGINS.test(name) || plugins.has(name.split("_")[0]))
      return false;
    const mention = new RegExp(String.raw`(?<!\w|\bdef )${name}\b`);
    return index
      .filesMentioning(name)
      .every(({ path }) => (isProse(path) && !/fixture|>>>/.test(text(path))) || !mention.test(text(path)));
  };
}
