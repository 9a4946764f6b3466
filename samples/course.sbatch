#!/bin/sh
#SBATCH --job-name=gpu-course
#SBATCH --gres=gpu:1
#SBATCH --cpus-per-task=4
#SBATCH --mem=8G
#SBATCH --time=00:10:00
#SBATCH --output=course-%j.out
#
# Builds and runs one tree on a cluster's GPU. From this folder:
#
#   sbatch course.sbatch cuda
#   sbatch --partition=PARTITION course.sbatch hip
#
# Load the module that provides nvcc or hipcc first: the job inherits it.
set -eu

tree=${1:-cuda}
case $tree in
  cuda | hip) ;;
  *)
    echo "usage: sbatch course.sbatch [cuda|hip]" >&2
    exit 2
    ;;
esac
make -j"${SLURM_CPUS_PER_TASK:-1}" "$tree"
make "run-$tree"
