#!/usr/bin/env bash
# private-files.sh FOLDER [WRAPPER...]
# Runs scripts with private files in a scratch folder, prints what each did, and
# fails if anything in the folder has really changed.
set -euo pipefail
export SCRATCH=$1
shift
wrapper=("$@")
mkdir -p "$SCRATCH"/{work/out/frames,work/empty,beside}
cd "$SCRATCH/work"
for file in a b c out/frames/1 ../beside/x; do echo "old" >"$file.txt"; done
ln -s ../beside/x.txt link
ln ../beside/x.txt hard.txt
touch -d 2001-01-01 ./*.txt

state() {
  find "$SCRATCH" -printf '%p %y %m %u %n %s %T@ %C@ %l\n' | sort
  grep -r '' "$SCRATCH" | sort
}
before=$(state)
try() {
  echo "== $1"
  "${wrapper[@]}" run-privately "$2" 2>/dev/null | sed "s|$SCRATCH|SCRATCH|g"
  diff <(echo "$before") <(state)
}

# The scripts are expanded by the shell that runs them.
# shellcheck disable=SC2016
{
  try reads 'pwd -P; cat a.txt ../beside/x.txt "$SCRATCH/work/a.txt"; stat -c %F a.txt out; echo >/dev/null'
  try writes 'echo new >a.txt; echo more >>b.txt; mkdir -p d/e; echo 1 >d/e/f; cat a.txt b.txt; ln -s a.txt l; stat -c %F c.txt'
  try removes 'rm -r out c.txt; mv a.txt empty/; ls'
  try replaces 'rm -r out a.txt; mkdir out a.txt; rmdir empty; echo file >empty'
  try renames-folder 'perl -e "rename q(out), q(in) or die"'
  try attributes 'chmod 600 a.txt; touch -d 2002-02-02 b.txt; perl -e "truncate q(c.txt), 1"; stat -c %a a.txt; date -r b.txt +%Y'
  try leaves-nothing 'exec 3<>a.txt; t=$(mktemp); echo 1 >"$t"; cat "$t"; rm "$t"; mkdir out 2>/dev/null; rm -f none'
  try hard-links 'echo new >hard.txt; ln a.txt h; echo new >h; echo new >/proc/self/cwd/b.txt; cat ../beside/x.txt'
  try locks-us-out 'mkdir d; echo 1 >d/f; chmod 0 d/f d'
  try outlives 'echo 1 >new; setsid bash -c "sleep 600; rm a.txt" >/dev/null 2>&1 &'
  try missing-folder 'echo 1 >results/r.txt; true'
  try second-attempt 'echo 1 >results/r.txt || { mkdir results; echo 1 >results/r.txt; }'
  try through-link 'echo new >link'
  try absolute 'rm "$SCRATCH/work/a.txt"'
  try attributes-beside 'chmod 600 ../beside/x.txt'
  try any-other-way '
    cd "$SCRATCH/beside"
    touch x.txt; chown "$(id -u)" x.txt; ln x.txt "$OLDPWD/stolen"; echo new >"$OLDPWD/stolen"
    perl -e "truncate q(x.txt), 0; open F, q(x.txt); chmod 0, *F; utime 1, 1, *F; sysopen G, q(x.txt), 512"
    mv x.txt y.txt; cd ..; rm -r beside' >/dev/null
}
