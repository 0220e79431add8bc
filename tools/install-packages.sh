#!/usr/bin/env bash
# Installs those of the named Debian packages that are missing, and says which they are.
set -euo pipefail

if ! command -v apt-get >/dev/null; then
  echo "This system has no apt-get, so the equivalents of these must be installed already: $*"
  exit 0
fi

missing=()
for package in "$@"; do
  if [[ $(dpkg-query --show --showformat='${db:Status-Status} ' "$package" 2>/dev/null) != installed* ]]; then
    missing+=("$package")
  fi
done
if ((${#missing[@]} == 0)); then
  exit 0
fi

echo "Installing the missing packages: ${missing[*]}"
apt=(env DEBIAN_FRONTEND=noninteractive apt-get)
if ((EUID != 0)); then
  if ! command -v sudo >/dev/null; then
    echo "There is no sudo. As root, run: apt-get install ${missing[*]}" >&2
    exit 1
  fi
  apt=(sudo "${apt[@]}")
fi
"${apt[@]}" update
"${apt[@]}" install --yes --no-install-recommends "${missing[@]}"
