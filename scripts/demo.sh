#!/usr/bin/env bash
# usage: demo.sh FOLDER
# Shows gpuport at work on two samples, and leaves the files in FOLDER.
set -euo pipefail
samples=$(realpath "$(dirname "$0")/../samples/cuda")
mkdir -p "$1"
cd "$1"

step() { printf '\n==> %s\n' "$*"; }

# show STATUS COMMAND...: runs the command, which has to exit with STATUS.
show() {
  local wanted=$1 status=0
  shift
  echo "\$ $*"
  "$@" 2>&1 || status=$?
  if [ "$status" -ne "$wanted" ]; then
    echo "demo: error: that exited with $status, not $wanted" >&2
    exit 1
  fi
}

cp "$samples/02-indexing/vector_add.cu" "$samples/05-warps/reduce_shuffle.cu" .

step "1. Translate CUDA to HIP"
show 0 gpuport vector_add.cu -o vector_add.cpp
show 1 diff vector_add.cu vector_add.cpp

step "2. Flag a mistake: the same program without its bounds check"
sed '/if (i < n)/d' vector_add.cu >no_check.cu
show 1 gpuport lint no_check.cu

step "3. Verify a good port: a warp reduction, on a virtual H100 and a virtual MI300X"
show 0 gpuport reduce_shuffle.cu -o reduce_shuffle.cpp --quiet-warnings
show 0 gpuport verify reduce_shuffle.cu reduce_shuffle.cpp

step "4. Catch a bad one: names replaced and the mask widened, though a warp now has 64 lanes"
cp "$samples/../renamed-hip/reduce_shuffle.cpp" renamed.cpp
show 1 gpuport verify reduce_shuffle.cu renamed.cpp

step "Done. The files are in $1, and 'gpuport --help' lists the commands."
