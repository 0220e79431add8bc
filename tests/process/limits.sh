#!/usr/bin/env bash
# Runaway programs under a cap on memory: each is refused, by a message that names its limit.
# usage: limits.sh PTOVM
set -euo pipefail
ptovm=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
failures=0
cap_kib=2000000

# expect STATUS TEXT COMMAND [OPTION...], with the program on standard input.
expect() {
  local wanted=$1 text=$2 status=0
  cat >program.pto
  (ulimit -v "$cap_kib" && "$ptovm" "$3" program.pto "${@:4}") >log 2>&1 || status=$?
  if [[ $status != "$wanted" ]] || ! grep -qF -- "$text" log; then
    echo "line ${BASH_LINENO[0]}: wanted status $wanted and '$text', but got $status and:"
    tail -c 600 log
    failures=$((failures + 1))
  fi
}
lines() { printf '%s\n' "$@"; }
repeated() { head -c "$1" /dev/zero | tr '\0' "$2"; }

echo "the assembler's limits"
expect 2 '--limit source-bytes=' run < <(repeated 17000000 '\n')
expect 2 '--limit nesting=' run < <(echo "mov %a, $(repeated 99999 '(')1$(repeated 99999 ')')")
expect 2 '--limit nesting=' run < <(lines '.macro m' m .endm m)
expect 2 '--limit include-depth=' run < <(lines '.include "program.pto"')
expect 2 '--limit expansion=' run < <(lines '.rept 1 << 40' nop .endr)
expect 2 '--limit expansion=' run < <(lines '.rept 9999'{,,} nop .endr{,,})
expect 2 '--limit expansion=' run < <(lines '.macro m n' '.if \n' 'm \n-1'{,} .endif .endm 'm 60')
expect 2 '--limit source-bytes=' run < <(lines '.macro m a' 'm \a\a' .endm 'm x')
expect 2 '--limit tensor-bytes=' run < <(lines '.global x, f32[1 << 32]')
expect 2 'is too large' run < <(lines '.global x, f32[1 << 32, 1 << 32, 1 << 32]')
expect 2 '--limit cores=' run < <(lines '.ranks 64' '.blocks 65535' nop)
expect 2 'division by zero' run < <(lines '.equ A = 1 / 0')

echo "the machine's limits"
expect 1 'division by zero' run < <(lines 'mov %a, 0' 'div %a, 1, %a')
expect 1 'calls are nested' run < <(lines '.func f' 'call f' .endfunc 'call f')
expect 1 '[deadlock]' run < <(lines 'again: jmp again')
expect 3 '--max-steps' run < <(lines 'again: add %i, %i, 1' 'jmp again')
expect 3 '--max-states' explore -j 2 --max-states 2e5 --no-check < <(lines '.blocks 2' \
  '.global x, i32[1]' 'again: add %i, %i, 1' 'stgm.bypass x[0], %i' 'jmp again')
large_tiles=('.blocks 16000' '.tile %t, vec, f32[256, 128]' 'texpands %t, 1')
expect 3 'the scratchpads take' run --limit memory=1e8 < <(lines "${large_tiles[@]}")

# With a tenth of the cap, a short run shows what a long one would do with all of it.
cap_kib=200000
echo "a host with less memory than the limit"
expect 3 'the host is out of memory' run < <(lines "${large_tiles[@]}")

echo "endless loops take no more memory as they go"
endless() { expect "$1" '--max-steps' run --max-steps 4e6 < <(lines "${@:2}" 'jmp again'); }
endless 1 '.core vector' halt '.core cube' 'again: set_cross_core fix, 2, 0'
endless 3 '.blocks 2' 'beq %block, 0, again' halt 'again: set_cross_core v, 0, 1'
endless 1 'again: add %i, %i, 1' 'set_flag mte2, v, 0'
endless 1 '.arch a5' 'again: add %i, %i, 1' 'get_buf v, 3' 'get_buf v, 3' 'rls_buf v, 3'
endless 1 '.blocks 2' '.global x, i32[1]' 'again: add %i, %i, 1' 'stgm x[0], %i' 'dcci x[0]'
expect 1 '--max-steps' explore --max-steps 4e6 < <(lines '.core vector' halt '.core cube' \
  'again: set_cross_core fix, 2, 0' 'jmp again')

exit $((failures > 0))
