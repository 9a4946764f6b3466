# shellcheck shell=bash
# Completes gpuport's commands and options, from its own help.

_gpuport() {
  local word=${COMP_WORDS[COMP_CWORD]} commands command=translate choices
  commands=$("$1" --help | sed -n '/^commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')
  if grep -qxF -- "${COMP_WORDS[1]}" <<<"$commands"; then
    command=${COMP_WORDS[1]}
  fi
  if [[ $word == -* ]]; then
    choices=$("$1" "$command" --help | sed -n 's/^  \(--\?[A-Za-z][A-Za-z-]*\).*/\1/p')
  elif [ "$COMP_CWORD" -eq 1 ]; then
    choices=$commands
  fi
  mapfile -t COMPREPLY < <(compgen -W "${choices:-}" -- "$word")
  [ "$COMP_CWORD" -gt 1 ] || mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$word")
}

complete -o default -o filenames -F _gpuport gpuport
