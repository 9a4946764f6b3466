#!/usr/bin/env bash
# Gradescope runs this once, when it builds the autograder's image.
set -euo pipefail
cd /autograder/source

if [ -f gpuport.deb ]; then
  apt-get update
  apt-get install -y ./gpuport.deb
  gpuport-setup
elif ! command -v gpuport > /dev/null; then
  echo "gpuport is neither in the base image nor in this bundle:" \
    "make the bundle again with --package=gpuport.deb" >&2
  exit 1
fi

# This also fills the caches that every later run reads.
gpuport grade assignment --self-check --no-sandbox
