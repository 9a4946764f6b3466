#!/usr/bin/env bash
# Writes a class of one, with its gradebook, as Canvas hands them out.
set -euo pipefail
gpuport grade --init scaffold
cp scaffold/solution.cu first_101_9001_squares.cu
cp scaffold/starter.cu mine.cu
python3 -m zipfile -c submissions.zip first_101_9001_squares.cu
printf 'Student,ID,Squares (8)\nPoints Possible,,10\n"First, A",101,\n' >export.csv
