#!/bin/sh
# Installs the committed HEAD by every route that builds from source, and runs each result outside the checkout.
# Needs npm and git.
set -eu
checkout=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
git clone --quiet "$checkout" source
git init --quiet code/app
printf 'def greet():\n    pass\n' >code/app/a.py

check() {
  if env -i HOME="$scratch" "$2" symbol greet --root code | grep -q 'a.py:1:'; then
    echo "pass  $1"
  else
    echo "FAIL  $1"
    exit 1
  fi
}

npm_install() {
  npm install --global --allow-git=all --silent --prefix "$scratch/$1" "$2"
}

npm_install git "git+file://$scratch/source"
check "npm, from git" git/bin/project-lens
npm_install git "git+file://$scratch/source"
check "npm, from git, over an earlier install" git/bin/project-lens

(cd source && npm pack --silent --pack-destination "$scratch" >/dev/null 2>&1)
npm_install tarball "$scratch"/project-lens-*.tgz
PROJECT_LENS_INSTALL_DIR="$scratch/built" sh source/install.sh >/dev/null 2>&1
PROJECT_LENS_INSTALL_DIR="$scratch/cloned" sh source/install.sh --git "file://$scratch/source" >/dev/null 2>&1
rm -rf source
check "npm, from a tarball" tarball/bin/project-lens
check "install.sh in a checkout" built/project-lens
check "install.sh --git" cloned/project-lens
