# shellcheck shell=bash
# Fetches packages into folders, with no need for root: from conda-forge, and from the system's Debian mirrors.

# Where the scripts keep the toolchains and libraries that outlast a checkout.
build_cache=${ODDNOTE_BUILD_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/oddnote-build}

# from_conda FOLDER PACKAGE...
from_conda() { micromamba create --quiet --yes --prefix "$1" --override-channels --channel conda-forge "${@:2}"; }

# start_apt FOLDER ARCHITECTURE: after it, `own_apt` is an apt-get that has nothing installed.
start_apt() {
  local release
  release=$(. /etc/os-release && echo "$VERSION_CODENAME")
  if [[ $release != bookworm ]]; then
    echo "This script takes its libraries from Debian 12. Run it there, for instance in a container." >&2
    exit 2
  fi
  apt_options=(-qq -o "Dir::State=$1" -o "Dir::State::status=$1/status" -o "Dir::Cache=$1"
    -o "Dir::Etc::SourceList=$1/sources.list" -o "Dir::Etc::SourceParts=$1/none"
    -o "APT::Architecture=$2" -o "APT::Architectures=$2" -o "APT::Sandbox::User=$(id -un)")
  [[ -e $1/status ]] && return
  mkdir -p "$1"/{lists/partial,archives/partial,none}
  # shellcheck disable=SC2016  # apt fills these in
  apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE)' | sort -u |
    awk -v release="$release" -v key='[signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]' \
      '$2 ~ "^" release "(-updates|-security)?$" { print "deb", key, $0, "main"; print "deb-src", key, $0, "main" }' \
      >"$1/sources.list"
  own_apt update --error-on=any
  touch "$1/status"
}

own_apt() { apt-get "${apt_options[@]}" "$@"; }
