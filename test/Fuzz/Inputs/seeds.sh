#!/usr/bin/env bash
# seeds.sh FUZZER FOLDER BIN: writes the fuzzer's first inputs into FOLDER.
set -euo pipefail
here=$(dirname "$0")
folder=$2

# Each line of standard input is one, with printf's escapes.
write_lines() {
  local line number=0
  while IFS= read -r line; do
    number=$((number + 1))
    printf '%b' "$line" >"$folder/seed-$number"
  done
}

case $1 in
  command-line | output) write_lines <"$here/$1.txt" ;;
  ptx-port) write_lines <"$here/ptx.txt" ;;
  ptx-run) sed -E 's/%([0-9])/$\1/g; s/%%/%/g' "$here/ptx.txt" | write_lines ;;
  record)
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    "$3/gpuport" cc "$here/recorded.cu" -o "$scratch/program"
    # A container may forbid it.
    unshuffled=(setarch -R)
    setarch -R true 2>/dev/null || unshuffled=()
    for count in 3 40; do
      mkdir "$scratch/$count"
      # A record holds addresses, which should be the same each time.
      GPUPORT_RECORD=$scratch/$count GPUPORT_RECORD_LIMIT=4096 GPUPORT_RECORD_TRACE=1 \
        "${unshuffled[@]}" "$scratch/program" "$count" >/dev/null
      cp "$scratch/$count/record" "$folder/seed-$count"
    done
    ;;
  *) exit 2 ;;
esac
