#!/bin/sh
# npm's `prepare` step: builds the executable that the package holds.
set -eu
sh scripts/run --version

# For `npm install -g git+...`, npm first installs its temporary clone globally, as a link, and then unpacks the package
# through that link into the clone, which it deletes. Once that first install is over, the link becomes a folder again.
case $(pwd -P) in
  */_cacache/tmp/git-clone*) ;;
  *) exit 0 ;;
esac
if [ "${npm_config_global:-}" != true ] || [ -n "${_PACOTE_NO_PREPARE_:-}" ]; then exit 0; fi
for modules in lib/node_modules node_modules; do
  link="${npm_config_global_prefix:-${npm_config_prefix:-}}/$modules/project-lens"
  if [ -L "$link" ] && [ "$(cd "$link" && pwd -P)" = "$(pwd -P)" ]; then
    rm "$link"
    mkdir "$link"
  fi
done
