# Completion of gpush's command line. It needs nothing from the bash-completion package.
# shellcheck shell=bash

_gpush_words() { mapfile -t COMPREPLY < <(compgen -W "$1" -- "$word"); }

# Folders, and the files whose names end in the argument, if there is one.
_gpush_files() {
  compopt -o filenames 2>/dev/null
  mapfile -t COMPREPLY < <(
    compgen -d -- "$word"
    if (($# > 0)); then compgen -f -X "!*$1" -- "$word"; fi
  )
}

_gpush() {
  local word=$2 option=$3 before=" ${COMP_WORDS[*]:0:COMP_CWORD} "
  local options="-e -l -i -v --backend -d --device --devices --cccl --clear-cache -b --benchmark
    -a --axis --list --min-samples --timeout --precision --threshold --flush --no-batch --profile
    --json --csv --md --html --plot -q --quiet --compare -h --help --version"
  # Bash splits --flush=read into three words.
  if [[ $option == = ]]; then option=${COMP_WORDS[COMP_CWORD - 2]}; fi
  COMPREPLY=()
  if [[ $before == *" -- "* ]]; then
    _gpush_files ""
    return
  fi
  case $option in
    --backend) _gpush_words "auto cuda host" ;;
    --flush) _gpush_words "read write none" ;;
    --cccl) _gpush_files ;;
    --json | --csv | --md | --html) _gpush_files ".${option#--}" ;;
    -e | -l | -d | --device | -b | --benchmark | -a | --axis) ;;
    --min-samples | --timeout | --precision | --threshold) ;;
    *)
      if [[ $word == -* ]]; then
        _gpush_words "$options"
      elif [[ $before == *" --compare "* ]]; then
        _gpush_files .json
      elif [[ $before == *".lua "* ]]; then
        _gpush_files ""
      else
        _gpush_files .lua
      fi
      ;;
  esac
}

complete -F _gpush gpush
