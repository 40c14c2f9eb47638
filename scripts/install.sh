# shellcheck shell=bash
# What ./dev needs, and how to get it on Debian 12. A need_* function does nothing if its need is met.
# Libraries and compilers are installed with apt. Other programs go into the user's cache.

kubernetes_version=1.34.3
helm_version=3.19.0
go_version=1.26
# tests/harness/etcd.py refuses an older one, and says why.
oldest_etcd_version=3.5.13

cache=${XDG_CACHE_HOME:-$HOME/.cache}/ownerguard
for folder in kubernetes helm go debian; do
  PATH=$cache/$folder/bin:$PATH
done
PATH=$PATH:/usr/sbin:/sbin

fail() {
  echo "dev: $*" >&2
  exit 2
}

have() {
  local program
  for program; do
    command -v "$program" >/dev/null || return 1
  done
}

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif have sudo; then
    sudo "$@"
  else
    fail "there is no sudo, so run this as root and try again: $*"
  fi
}

refresh_apt() {
  have apt-get || fail "this system has no apt, so install its equivalent of: $*"
  [[ -n ${apt_is_fresh:-} ]] || as_root apt-get update -qq
  apt_is_fresh=yes
}

need_packages() {
  local package missing=()
  for package; do
    dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "dev: installing ${missing[*]}" >&2
  refresh_apt "${missing[@]}"
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
}

# unpack PROGRAM PACKAGE [APT_OPTION...] copies one program out of a package into the cache.
unpack() {
  local scratch status=0
  scratch=$(mktemp -d)
  (cd "$scratch" && apt-get download -qq -o APT::Sandbox::User="$(id -un)" "${@:3}" "$2") &&
    dpkg-deb --extract "$scratch"/*.deb "$scratch" &&
    install -D --target-directory="$cache/debian/bin" "$scratch"/usr/*bin/"$1" || status=$?
  rm -r "$scratch"
  # The shell may remember another copy of the program, from later on PATH.
  hash -r
  return "$status"
}

# need_unpacked PROGRAM PACKAGE is for a package whose installation would start a service.
need_unpacked() {
  have "$1" && return
  echo "dev: unpacking $1 from $2 into $cache/debian" >&2
  refresh_apt "$2"
  unpack "$1" "$2"
}

# Prints the Debian mirrors that apt uses, and then Debian's own, because a mirror may carry only one release.
debian_mirrors() {
  {
    # shellcheck disable=SC2016 # apt expands it
    apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 'Identifier: Packages'
    echo http://deb.debian.org/debian/
  } | awk '!seen[$0]++'
}

# unpack_from_debian_13 PROGRAM PACKAGE MIRROR gives apt a state of its own, so that the system's sources,
# lists and pins neither apply nor change. Debian 12's keyring verifies Debian 13's archive.
unpack_from_debian_13() {
  local state status=0
  state=$(mktemp -d)
  mkdir -p "$state"/{empty,lists/partial}
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg target=Packages] $3 trixie main" \
    >"$state/debian-13.list"
  local setting options=()
  for setting in Dir::Etc::SourceList="$state/debian-13.list" Dir::Etc::{Source,Preferences}Parts="$state/empty" \
    Dir::{Etc::Preferences,State::Status}=/dev/null Dir::State::Lists="$state/lists" Dir::Cache="$state" \
    APT::Default-Release=trixie APT::Sandbox::User="$(id -un)"; do
    options+=(-o "$setting")
  done
  apt-get update -qq --error-on=any "${options[@]}" && unpack "$1" "$2" "${options[@]}" || status=$?
  rm -r "$state"
  return "$status"
}

from_conda_forge() {
  have micromamba || return 1
  echo "dev: installing ${*:2} into $cache/$1" >&2
  micromamba create --yes --quiet --prefix "$cache/$1" --override-channels --channel conda-forge "${@:2}"
}

# download URL CHECKSUM_URL FILE leaves FILE in place only if its SHA-256 is the published one.
download() {
  local checksum
  echo "dev: downloading $1" >&2
  checksum=$(curl -fsSL --retry 3 "$2") &&
    curl -fsSL --retry 3 --create-dirs --output "$3.part" "$1" &&
    sha256sum --check --quiet <<<"${checksum%% *}  $3.part" &&
    mv "$3.part" "$3"
}

need_kubernetes() {
  local programs=(kube-apiserver kube-controller-manager kubectl) program url
  have "${programs[@]}" && return
  from_conda_forge kubernetes kubernetes-{server,client}="$kubernetes_version" && return
  need_packages curl ca-certificates
  for program in "${programs[@]}"; do
    url=https://dl.k8s.io/release/v$kubernetes_version/bin/linux/$(dpkg --print-architecture)/$program
    download "$url" "$url.sha256" "$cache/kubernetes/bin/$program" ||
      fail "put ${programs[*]} $kubernetes_version on PATH, or install micromamba"
    chmod +x "$cache/kubernetes/bin/$program"
  done
}

have_current_etcd() {
  local version
  version=$(etcd --version 2>/dev/null | sed -n 's/^etcd Version: //p') &&
    printf '%s\n' "$oldest_etcd_version" "$version" | sort --version-sort --check=quiet
}

# Debian 12 and conda-forge have only etcd 3.4. Debian 13's build runs on Debian 12, and in the cache it
# replaces or hides any older one.
need_etcd() {
  have_current_etcd && return
  refresh_apt "etcd $oldest_etcd_version or later"
  local mirror
  for mirror in $(debian_mirrors); do
    echo "dev: unpacking etcd from Debian 13's etcd-server into $cache/debian" >&2
    unpack_from_debian_13 etcd etcd-server "$mirror" && have_current_etcd && return
  done
  fail "put etcd $oldest_etcd_version or later on PATH, and remove any older one from $cache/debian/bin"
}

need_helm() {
  have helm && return
  from_conda_forge helm kubernetes-helm="$helm_version" && return
  need_packages curl ca-certificates
  local url archive=$cache/helm/helm.tar.gz
  url=https://get.helm.sh/helm-v$helm_version-linux-$(dpkg --print-architecture).tar.gz
  download "$url" "$url.sha256sum" "$archive" || fail "put helm 3 on PATH, or install micromamba"
  mkdir -p "$cache/helm/bin"
  tar --extract --file "$archive" --directory "$cache/helm/bin" --strip-components=1 --wildcards '*/helm'
  rm "$archive"
}

need_compiler() {
  need_packages g++ cmake ninja-build ccache libboost1.81-dev libboost-url1.81-dev libssl-dev \
    libsimdjson-dev libyaml-cpp-dev libcli11-dev prometheus-cpp-dev libspdlog-dev nlohmann-json3-dev zlib1g-dev
}

need_harness() {
  need_packages openssl python3-pytest python3-yaml python3-jsonpatch python3-jsonschema
}

need_test_libraries() {
  need_compiler
  need_harness
  need_packages libgtest-dev libgmock-dev libbenchmark-dev fish zsh
}

need_control_plane() {
  need_harness
  need_etcd
  need_kubernetes
}

need_packaging_tools() {
  need_packages buildah debootstrap git file dpkg-dev make
  need_unpacked promtool prometheus
  need_helm
}

need_benchmark_peers() {
  need_packages nghttp2-client time
  need_unpacked nginx nginx
  need_helm
  have go || from_conda_forge go go-nocgo="$go_version" || need_packages golang-go
}
