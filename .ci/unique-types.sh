#!/usr/bin/env bash
# Fails if two headers define a type of one name in one namespace. The linker would silently give
# both the same inline functions.
set -euo pipefail
git grep -E '^(namespace .* \{$|(struct|class|enum class) \w+( :.*| final.*)? \{)' -- '*.h' ':!stdlib' |
  awk -F '[ ]' '
    { split($1, place, ":") }
    place[2] == "namespace" { space = $2; next }
    { type = space "::" (place[2] == "enum" ? $3 : $2) }
    type in seen { print type " is defined in " seen[type] " and " place[1]; failed = 1 }
    { seen[type] = place[1] }
    END { exit failed }'
