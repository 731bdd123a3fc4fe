# shellcheck shell=sh
# Sourced by the entry scripts, with $checkout set. Leaves the pinned Bun first on PATH and the packages installed.
# Everything it prints goes to stderr, because `scripts/run mcp` owns stdout.

tools="${checkout:?}/.tools"
bun_version=$(sed -n 's/.*"packageManager": "bun@\([^"]*\)".*/\1/p' "$checkout/package.json")

fail() {
  echo "project-lens: $1" >&2
  exit 2
}

# Bun's makers publish one package per platform; taking it directly needs no install script.
bun_package() {
  case $(uname -s) in
    Linux) os=linux ;;
    Darwin) os=darwin ;;
    MINGW* | MSYS* | CYGWIN*) os=windows ;;
    *) fail "Bun has no build for $(uname -s)." ;;
  esac
  case $(uname -m) in
    x86_64 | amd64) arch=x64 ;;
    arm64 | aarch64) arch=aarch64 ;;
    *) fail "Bun has no build for $(uname -m)." ;;
  esac
  libc=
  if [ "$os" = linux ] && ldd --version 2>&1 | grep -qi musl; then libc=-musl; fi
  echo "@oven/bun-$os-$arch$libc"
}

use_pinned_bun() {
  # Asked from /, so that a bunfig.toml in the caller's directory is never loaded.
  if [ "$(cd / && bun --version 2>/dev/null)" = "$bun_version" ]; then return; fi
  package=$(bun_package)
  prefix="$tools/bun-$bun_version"
  bin="$prefix/node_modules/$package/bin"
  if [ ! -x "$bin/bun" ]; then
    echo "Installing Bun $bun_version into $prefix" >&2
    mkdir -p "$prefix"
    echo '{"private":true}' >"$prefix/package.json"
    if command -v npm >/dev/null 2>&1; then
      # Under `npm install -g`, the environment says to install globally.
      npm install --global=false --no-dry-run --prefix "$prefix" --ignore-scripts --no-audit --no-fund \
        "$package@$bun_version" >&2 </dev/null
    elif command -v bun >/dev/null 2>&1; then
      (cd "$prefix" && bun add --ignore-scripts "$package@$bun_version") >&2 </dev/null
    else
      fail "building needs npm or any version of Bun on PATH; install one and run this again."
    fi
    chmod +x "$bin/bun"
  fi
  PATH="$bin:$PATH"
  export PATH
}

install_packages() {
  stamp="$checkout/node_modules/.installed"
  wanted=$(cat "$checkout/package.json" "$checkout/bun.lock" | cksum)
  if [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ]; then return; fi
  (cd "$checkout" && bun install --frozen-lockfile) >&2 </dev/null
  echo "$wanted" >"$stamp"
}

build_if_outdated() {
  (cd "$checkout" && bun scripts/build/main.ts --if-outdated) >&2 </dev/null
}

# The reftable layouts can only be written by git 2.45 or later.
use_recent_git() {
  if [ -x "$tools/git/bin/git" ]; then
    PATH="$tools/git/bin:$PATH"
  elif ! git init -h 2>&1 | grep -q ref-format; then
    if command -v micromamba >/dev/null 2>&1; then
      echo "Installing a recent git into $tools/git" >&2
      micromamba create --yes --quiet --prefix "$tools/git" --channel conda-forge git >&2 </dev/null
      PATH="$tools/git/bin:$PATH"
    else
      command -v git >/dev/null 2>&1 || fail "the tests compare against git; install it and run this again."
      echo "This git cannot write reftables, so those tests are skipped. Install git 2.45+ or micromamba." >&2
    fi
  fi
  export PATH
}

# The explorer's tests drive the browser that $CHROMIUM names, and are skipped without one.
use_chromium() {
  CHROMIUM=${CHROMIUM:-$(command -v chromium || command -v chromium-browser || command -v google-chrome || true)}
  if [ -z "$CHROMIUM" ] && [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null 2>&1; then
    echo "Installing Chromium" >&2
    { apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium; } >&2 </dev/null ||
      fail "Chromium could not be installed; install it, or set CHROMIUM to a browser's path, and run this again."
    CHROMIUM=$(command -v chromium)
  fi
  if [ -z "$CHROMIUM" ]; then
    echo "No Chromium, so the browser tests are skipped. Run 'sudo apt-get install chromium', or set CHROMIUM to its path." >&2
  fi
  export CHROMIUM
}

# One test counts system calls, and is skipped without strace.
use_strace() {
  if ! command -v strace >/dev/null 2>&1 && [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null 2>&1; then
    { apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq strace; } >&2 </dev/null || true
  fi
}

use_pinned_bun
install_packages
