# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing, and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=${GPUSH_BUILD_DIR:-$root/build}

has_program() { command -v "$1" >/dev/null; }

has_header() { "${CC:-cc}" -E -x c - <<<"#include <$1>" &>/dev/null; }

has_library() {
  local name
  for name; do pkg-config --exists "$name" 2>/dev/null && return; done
  return 1
}

# Takes Debian's name for a package, but looks for the thing itself, wherever it came from.
has_package() {
  case $1 in
    gcc) has_program "${CC:-cc}" ;;
    g++) has_program c++ ;;
    lua5.4) has_program lua5.4 || has_program lua54 || [[ $(lua -v 2>&1) == "Lua 5.4"* ]] ;;
    liblua5.4-dev) has_library lua5.4 lua-5.4 lua54 "lua >= 5.4" ;;
    libreadline-dev) has_library readline ;;
    libxxhash-dev) has_library libxxhash ;;
    libjansson-dev) has_library jansson ;;
    libzip-dev) has_library libzip ;;
    uthash-dev) has_header uthash.h ;;
    libcmocka-dev) has_library cmocka ;;
    dpkg-dev) has_program dpkg-shlibdeps ;;
    locales) [[ -e /usr/share/i18n/locales/de_DE ]] ;;
    slurm-client) has_program sbatch ;;
    iproute2) has_program ip ;;
    python3-numpy) /usr/bin/python3 -c 'import numpy' 2>/dev/null ;;
    lua-check) has_program luacheck ;;
    *) has_program "$1" ;;
  esac
}

apt_install() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -y)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  # One unreachable source fails the update, yet the others may have all that is needed.
  "${apt[@]}" update || echo "Could not update every package list; trying to go on."
  "${apt[@]}" install --no-install-recommends "$@"
}

need_packages() {
  local package missing=()
  for package; do has_package "$package" || missing+=("$package"); done
  ((${#missing[@]} > 0)) || return 0
  if ! has_program apt-get || { ((EUID != 0)) && ! has_program sudo; }; then
    echo "Install these, then run this command again (the names are Debian's): ${missing[*]}"
    return 1
  fi
  echo "Installing missing packages with apt-get: ${missing[*]}"
  apt_install "${missing[@]}"
} >&2

# Installs conda-forge's packages in the folder $1. The other arguments go to micromamba.
conda_install() {
  if ! has_program micromamba; then
    echo "Install micromamba, to fetch from conda-forge: ${*:2}"
    return 1
  fi
  echo "Installing from conda-forge into $1: ${*:2}"
  micromamba create -y -q -c conda-forge -p "$@"
} >&2

# Sorts a command line into cmake_options (-DNAME=VALUE) and other_arguments.
split_arguments() {
  local argument
  cmake_options=() other_arguments=()
  for argument; do
    case $argument in
      -D?*=*) cmake_options+=("$argument") ;;
      *) other_arguments+=("$argument") ;;
    esac
  done
}

# As split_arguments, for a script whose only other argument is a folder. Sets `folder`, to $1 if
# the command line has none.
# shellcheck disable=SC2034
split_folder_argument() {
  split_arguments "${@:2}"
  if ((${#other_arguments[@]} > 1)) || [[ ${other_arguments[0]:-} == -* ]]; then
    echo "usage: $0 [-DCMAKE_OPTION=VALUE ...] [FOLDER]" >&2
    exit 2
  fi
  folder=${other_arguments[0]:-$1}
}

# Configures $build with the options given. All that is printed goes to stderr, here and in
# build_targets, so that stdout holds only results.
configure() {
  need_packages gcc g++ make cmake pkg-config lua5.4 liblua5.4-dev libreadline-dev libxxhash-dev \
    libjansson-dev libzip-dev uthash-dev libcmocka-dev
  cmake -S "$root" -B "$build" --log-level=NOTICE "$@"
} >&2

build_targets() { cmake --build "$build" --parallel "$(nproc)" --target "$@" >&2; }
