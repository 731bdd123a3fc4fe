#!/bin/sh
# Installs project-lens for the current user, with no root.
#
#   curl -fsSL <releases address>/latest/download/install.sh | sh
#                                                   a released executable
#   ./install.sh                                    in a checkout: builds it from source
#   sh install.sh --git <url>                       clones, then builds it from source
#
# PROJECT_LENS_INSTALL_DIR   where to put it; default ~/.local/bin
# PROJECT_LENS_RELEASE_URL   where releases are served
# PROJECT_LENS_VERSION       which release, or with --git which tag; default the latest
#
# Nothing runs until the closing brace has been read, so a download that is cut off does nothing.
{
set -eu

# scripts/release fills this in, in the copy that it publishes.
stamped_url=''

fail() {
  printf 'project-lens: %s\n' "$1" >&2
  exit 1
}

has() {
  command -v "$1" >/dev/null 2>&1
}

detect_target() {
  case $(uname -s) in
    Linux) os=linux ;;
    Darwin) os=darwin ;;
    MINGW* | MSYS* | CYGWIN*) fail "on Windows, run install.ps1 in PowerShell." ;;
    *) fail "there is no build for the platform $(uname -s)." ;;
  esac
  case $(uname -m) in
    x86_64 | amd64) arch=x64 ;;
    arm64 | aarch64) arch=arm64 ;;
    *) fail "there is no build for the platform $(uname -s) $(uname -m)." ;;
  esac
  # A shell under Rosetta reports x86_64 on Apple silicon.
  if [ "$os" = darwin ] && [ "$(sysctl -n sysctl.proc_translated 2>/dev/null)" = 1 ]; then arch=arm64; fi
  target="$os-$arch"
  if [ "$os" = linux ] && uses_musl; then target="$target-musl"; fi
}

# A glibc system may have musl's loader installed too, so that alone does not decide it.
uses_musl() {
  case $(ldd --version 2>&1) in
    *musl*) return 0 ;;
    *GLIBC* | *GNU*) return 1 ;;
  esac
  for loader in /lib*/ld-linux*.so.*; do
    if [ -e "$loader" ]; then return 1; fi
  done
}

download() {
  if has curl; then
    curl -fsSL --connect-timeout 20 -o "$2" --url "$1"
  else
    wget -q -T 20 -O "$2" -- "$1"
  fi
}

sha256_of() {
  if has sha256sum; then
    sha256sum <"$1"
  elif has shasum; then
    shasum -a 256 <"$1"
  elif has openssl; then
    openssl dgst -sha256 -r <"$1"
  else
    fail "verifying the download needs sha256sum, shasum or openssl; install one."
  fi
}

# Sets $folder, $archive and $expected from the first SHA256SUMS that lists the version asked for.
find_archive() {
  if [ -n "$version" ]; then
    set -- "$url/download/v$version" "$url/v$version" "$url"
  else
    set -- "$url" "$url/latest/download"
  fi
  for folder; do
    download "$folder/SHA256SUMS" "$work/SHA256SUMS" 2>/dev/null || continue
    listed=
    while read -r expected archive; do
      case $archive in
        */*) ;;
        "project-lens-${version:+$version-}"*"$target.tar.gz") return ;;
        "project-lens-${version:+$version-}"*) listed=yes ;;
      esac
    done <"$work/SHA256SUMS"
    [ -z "$listed" ] || fail "this release has no build for the platform $target; build one with --git <url>."
  done
  fail "no release${version:+ $version} was found at $url; check the network, PROJECT_LENS_RELEASE_URL and PROJECT_LENS_VERSION."
}

fetch_release() {
  has curl || has wget || fail "downloading needs curl or wget; install one."
  detect_target
  find_archive
  echo "Downloading $archive"
  download "$folder/$archive" "$work/archive" || fail "could not download $archive (is the disk full?). Nothing was changed."
  actual=$(sha256_of "$work/archive")
  [ "${actual%% *}" = "$expected" ] || fail "the SHA-256 checksum of $archive does not match; try again. Nothing was changed."
  tar -xzf "$work/archive" -C "$work" project-lens || fail "could not unpack $archive (is the disk full?). Nothing was changed."
}

build_from() {
  sh "$1/scripts/run" --version >/dev/null </dev/null || fail "the build failed. Nothing was changed."
  cp "$1/dist/project-lens" "$work/project-lens" || fail "could not write to $directory (is the disk full?). Nothing was changed."
}

fetch_executable() {
  checkout=$(dirname -- "$0")
  if [ -n "$repository" ]; then
    has git || fail "--git needs git; install it."
    git clone --quiet --depth 1 ${version:+--branch "v$version"} -- "$repository" "$work/source" </dev/null ||
      fail "could not clone $repository."
    build_from "$work/source"
  elif [ -n "$url" ]; then
    fetch_release
  elif [ "${0##*/}" = install.sh ] && [ -f "$checkout/scripts/build/main.ts" ]; then
    build_from "$checkout"
  else
    fail "this copy of the installer knows no release; set PROJECT_LENS_RELEASE_URL, or pass --git <url>."
  fi
}

say_what_next() {
  echo "Installed project-lens $installed at $directory/project-lens"
  case ":$PATH:" in
    *":$directory:"*) ;;
    *) printf '\nAdd its folder to PATH, in your shell profile:\n  export PATH="%s:%s"\n' "$directory" "\$PATH" ;;
  esac
  printf '\nNext:\n  project-lens init     find your repositories\n  project-lens setup    connect your MCP clients\n'
}

repository=
case ${1:-}:$# in
  :0) ;;
  --git:2) repository=$2 ;;
  *) fail "usage: install.sh [--git <url>]" ;;
esac
url=${PROJECT_LENS_RELEASE_URL:-$stamped_url}
url=${url%/}
version=${PROJECT_LENS_VERSION:-}
version=${version#v}
case $version in
  latest) version= ;;
  *[!0-9A-Za-z.+-]*) fail "PROJECT_LENS_VERSION must be a version such as 1.2.3." ;;
esac
directory=${PROJECT_LENS_INSTALL_DIR:-${HOME:?set HOME or PROJECT_LENS_INSTALL_DIR}/.local/bin}

# Beside the target, so that the last step is a rename, and so that a noexec /tmp does not matter.
work="$directory/.project-lens-install.$$"
if ! mkdir -p "$directory" || ! mkdir -m 700 "$work"; then
  fail "cannot write to $directory; set PROJECT_LENS_INSTALL_DIR to a folder of yours."
fi
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM
[ ! -d "$directory/project-lens" ] || fail "$directory/project-lens is a folder; move it, or set PROJECT_LENS_INSTALL_DIR."

fetch_executable
chmod 755 "$work/project-lens"
installed=$("$work/project-lens" --version </dev/null) ||
  fail "the executable does not run here (on Alpine: apk add libstdc++). Nothing was changed."
mv -f "$work/project-lens" "$directory/project-lens"
say_what_next
}
