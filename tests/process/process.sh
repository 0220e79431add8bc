#!/usr/bin/env bash
# What only a process of its own can show: pipes, terminals, signals and a disk that fills.
# usage: process.sh PTOVM
set -euo pipefail
ptovm=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
cd "$scratch"

status_of() {
  local status=0
  "$@" >/dev/null 2>&1 || status=$?
  echo "$status"
}

echo '.global x, u8[4] = {65, 66, 67, 10}' >small.pto
echo '.global x, i32[1024, 1024] = 7' >large.pto
echo 'no_such_instruction' >wrong.pto

echo "standard input and output"
[[ $("$ptovm" run - -q --show 'x[1]' <small.pto) == 'x[1] = 66' ]]
[[ $("$ptovm" run small.pto -q --out x=/dev/stdout) == ABC ]]
[[ $(printf 'abc\n' | "$ptovm" run small.pto -q --in x=- --out x=-) == abc ]]
[[ $("$ptovm" asm small.pto -o - | "$ptovm" run - -q --out x=-) == ABC ]]
{ echo before && "$ptovm" run small.pto -q --out x=/dev/stdout; } >joined.txt
[[ $(<joined.txt) == $'before\nABC' ]]
[[ $(status_of "$ptovm" run /dev/zero) == 2 ]]
[[ $("$ptovm" run small.pto --json --out x=/dev/fd/1 || true) == '{"status":"invalid"'* ]]
[[ $(status_of "$ptovm" run small.pto --json --out x=/dev/null) == 0 ]]

echo "a full disk"
mkdir kept
echo old >kept/x.bin
[[ $(ulimit -f 64 && status_of "$ptovm" run large.pto --out x=kept/x.bin) == 2 ]]
[[ $(<kept/x.bin) == old && $(ls -A kept) == x.bin ]]
[[ $(status_of "$ptovm" run small.pto --out x=/dev/full) == 2 ]]
[[ $("$ptovm" isa 2>&1 >/dev/full || true) == *'cannot write to standard output'* ]]
printf 'l: print "x"\nadd %%i, %%i, 1\njmp l\n' >chatty.pto
for command in run repl; do
  [[ $("$ptovm" $command chatty.pto --max-steps 1e18 <<<continue 2>&1 >/dev/full || echo "$?") == \
    *'cannot write to standard output'*2 ]]
done

echo "an interrupt while saving"
# The second output is a pipe that nobody reads, which holds the run once the first is written.
mkfifo held
set -m
"$ptovm" run large.pto -q --out x=kept/x.bin --out x=held &
writer=$!
exec 3<held
[[ $(ls -A kept) == *.tmp* ]]
kill -INT "$writer"
wait "$writer" || true
exec 3<&-
set +m
[[ $(<kept/x.bin) == old && $(ls -A kept) == x.bin ]]

echo "a hang-up under nohup"
nohup "$ptovm" run large.pto -q --out x=whole.bin --out x=held >/dev/null 2>&1 &
writer=$!
exec 3<held
kill -HUP "$writer"
cat <&3 >piped.bin
exec 3<&-
wait "$writer"
cmp whole.bin piped.bin

echo "a large input that shrinks"
printf '.global x, u8[32 << 20]\nldgm %%v, x[1 << 20]\n' >mapped.pto
truncate -s 32M mapped.bin
mkfifo gate
# The run opens the pipe after it has mapped its input, and waits there.
"$ptovm" run mapped.pto --in x=mapped.bin --compare x=gate --out x=kept/x.bin 2>shrunk.txt &
reader=$!
{ truncate -s 0 mapped.bin && head -c 32M /dev/zero; } >gate
status=0
wait "$reader" || status=$?
[[ $status == 2 && $(<shrunk.txt) == *"'mapped.bin'"*shrunk* ]]
[[ $(<kept/x.bin) == old && $(ls -A kept) == x.bin ]]

echo "a large file that is rewritten"
echo '.global x, u8[32 << 20]
.global y, u8[1]
nop' >rewritten.pto
# usage: while_rewritten COMMAND OPTION; the option names the file, and JSON is printed.
while_rewritten() {
  truncate -s 32M mapped.bin
  sleep 0.02
  "$ptovm" "$1" rewritten.pto --json --show y "$2" x=mapped.bin --compare y=gate </dev/null &
  { printf 1 1<>mapped.bin && printf '\0'; } >gate
  wait $! || echo "status $?"
}
for command in run explore repl; do
  for option in --in --compare; do
    [[ $(while_rewritten $command $option) == '{"status":"invalid"'*'has changed'*'status 2' ]]
  done
done
"$ptovm" run mapped.pto -q --in x=mapped.bin --out x=mapped.bin
[[ $(head -c 1 mapped.bin) == 1 ]]

if chown 12345:54321 kept/x.bin 2>/dev/null; then
  echo "another user's file"
  "$ptovm" run small.pto -q --out x=kept/x.bin
  [[ $(<kept/x.bin) == ABC && $(stat -c %u:%g kept/x.bin) == 12345:54321 ]]
fi

echo "the REPL on a pipe"
coproc repl { "$ptovm" repl; }
for number in 1 2; do
  printf 'print %s + 5\r\n' $number >&"${repl[1]}"
  read -rt 20 answer <&"${repl[0]}"
  [[ $answer == *"= $((number + 5))" ]]
done
echo quit >&"${repl[1]}"
wait
[[ $(printf '\357\273\277print 2 + 5\r\n' | iconv -f UTF-8 -t UTF-16BE | "$ptovm" repl) == *'= 7' ]]
[[ $(echo 'print 2 + 5' | iconv -t UTF-16LE | status_of "$ptovm" repl) == 2 ]]

echo "colour"
on_terminal() { TERM=xterm script -qec "$1" /dev/null </dev/null || true; }
unset NO_COLOR
[[ $(on_terminal "'$ptovm' run wrong.pto") == *$'\e['* ]]
[[ $(on_terminal "NO_COLOR=1 '$ptovm' run wrong.pto") != *$'\e['* ]]
[[ $(on_terminal "TERM=foot '$ptovm' run wrong.pto") == *$'\e['* ]]
[[ $(on_terminal "TERM=dumb '$ptovm' run wrong.pto") != *$'\e['* ]]
[[ $(TERM=xterm "$ptovm" run wrong.pto 2>&1 || true) != *$'\e['* ]]

echo "bash completion"
# shellcheck source=/dev/null
source <("$ptovm" generate bash)
completions() {
  COMP_WORDS=(ptovm "$@")
  COMP_CWORD=$#
  _ptovm
  echo "${COMPREPLY[*]}"
}
[[ $(completions dis) == disasm ]]
[[ $(completions run --sch) == --schedule ]]
[[ $(completions run --schedule '') == 'eager lazy' ]]
[[ $(completions run --allow missing-d) == missing-dsb ]]
[[ $(completions isa pipe_) == pipe_barrier ]]
[[ -z $(completions run sm) ]]
