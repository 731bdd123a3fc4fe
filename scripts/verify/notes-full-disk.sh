#!/bin/sh
# Saves notes until a small file system is full, and checks that every acknowledged one is there.
# Usage: scripts/verify/notes-full-disk.sh <empty folder on a file system of about 200 KB>
# On Linux: unshare -rm sh -c 'mount -t tmpfs -o size=200k none /mnt && scripts/verify/notes-full-disk.sh /mnt'
set -eu
lens=$(cd "$(dirname "$0")/../.." && pwd)/dist/project-lens
disk=$1
if [ "$(df -Pk "$disk" | awk 'NR == 2 { print $2 }')" -gt 4096 ]; then
  echo "$disk is on a file system of over 4 MB, which this script would fill." >&2
  exit 2
fi
project=$(mktemp -d)
trap 'rm -rf "$project"' EXIT
cd "$project"
export PROJECT_LENS_DATA_DIR="$disk/data" PROJECT_LENS_PATH="$project"

head -c 40000 /dev/zero >"$disk/ballast"
padding=$(head -c 3000 /dev/zero | tr '\0' x)
saved=0
while "$lens" notes save memory Log "note $((saved + 1)) $padding"; do saved=$((saved + 1)); done
count() { "$lens" notes . Log | grep -c "^note [0-9]* $padding\$"; }
echo "acknowledged $saved, found $(count)"
[ "$saved" -gt 0 ] && [ "$(count)" -eq "$saved" ] || exit 1

rm "$disk/ballast"
"$lens" notes save memory Log "note 0 $padding"
echo "with room again, found $(count)"
[ "$(count)" -eq $((saved + 1)) ]
