#!/usr/bin/env bash
# Each lesson's wrong example must get its finding, and its right one none.
# usage: lessons.sh lint|run|translate CHECK...
set -euo pipefail
command=$1
shift
for check; do
  for kind in wrong right; do
    gpuport explain "$check" --example=$kind >"$check-$kind.cu"
  done
  if [ "$command" = lint ]; then
    gpuport lint "$check"-{wrong,right}.cu --checks="$check" 2>"$check.log" || true
  elif [ "$command" = translate ]; then
    for kind in wrong right; do
      gpuport "$check-$kind.cu" --no-output --warp=native --checks=-all 2>>"$check.log" || true
    done
  else
    gpuport run "$check-wrong.cu" 2>"$check.log" || true
    gpuport run "$check-right.cu"
  fi
  if ! grep -q "^$check-wrong.cu:.*\[$check\]" "$check.log" ||
    grep -q "^$check-right.cu" "$check.log" ||
    { [ "$check" != port-unchecked ] && grep -qF '[compile-error]' "$check.log"; }; then
    echo "the examples of $check do not show it:"
    cat "$check.log"
    exit 1
  fi
done
