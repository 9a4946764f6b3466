# shellcheck shell=bash
# Installs what ./dev needs. The system gets only packages of its own Debian
# release; all else is unpacked into private prefixes in the user's cache.

cache=${GPUPORT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/gpuport}
# shellcheck disable=SC2034 # ./dev uses it.
llvm=/usr/lib/llvm-22

rocm_packages=(libamdhip64-dev libhipblas-common-dev libhipblas-dev libhipblaslt-dev
  libhipcub-dev libhipfft-dev libhiprand-dev libhipsolver-dev libhipsparse-dev librccl-dev
  librocprim-dev librocrand-dev librocthrust-dev libroctx-dev)
cuda_debian_packages=(nvidia-cuda-dev nvidia-cuda-toolkit libcu++-dev libcub-dev libthrust-dev)
cuda_conda_packages=(cuda-version=13.0 cuda-cccl_linux-64 cuda-crt-dev_linux-64
  cuda-cudart-dev_linux-64 cuda-nvcc-tools cuda-nvrtc-dev cuda-nvtx-dev cuda-nvvm-tools
  cuda-profiler-api libcublas-dev libcufft-dev libcurand-dev libcusolver-dev libcusparse-dev)

say() { printf '==> %s\n' "$*" >&2; }

fail() {
  printf 'dev: error: %s\n' "$*" >&2
  exit 2
}

as_root() {
  if [ "$(id -u)" -eq 0 ]; then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    fail "there is no sudo; run this as root, then try again: $*"
  fi
}

# install_packages PURPOSE: those of scripts/packages.txt that are missing.
install_packages() {
  command -v dpkg-query >/dev/null || fail "./dev needs Debian; see docs/install.md for other systems"
  local purpose names name installed missing=()
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n')
  while read -r purpose names; do
    [ "$purpose" = "$1" ] || continue
    for name in $names; do
      grep -qxF "installed $name" <<<"$installed" || missing+=("$name")
    done
  done <scripts/packages.txt
  [ ${#missing[@]} -gt 0 ] || return 0
  say "Installing with apt: ${missing[*]}"
  # One unreachable source need not matter; the install will tell.
  as_root apt-get -qq update || true
  as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600 \
    install --no-install-recommends "${missing[@]}"
}

# The mirror from which this machine takes its own release.
debian_mirror() {
  local codename
  codename=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  # shellcheck disable=SC2016 # apt fills these in.
  apt-get indextargets --no-release-info --format '$(RELEASE) $(COMPONENT) $(REPO_URI)' |
    awk -v own="$codename" '$1 ~ "^(" own "|stable|oldstable)$" && $2 == "main" {
      if (!any) any = $3
      if (!named && $3 ~ /\/debian\/?$|debian\.list/) named = $3
    } END { print named ? named : any }'
}

# open_suite SUITE COMPONENT...: lets `apt-get -c apt.conf` see only that suite,
# signature-checked, with all of its state in the current folder.
open_suite() {
  local mirror
  mirror=$(debian_mirror)
  [ -n "$mirror" ] || fail "apt's sources name no Debian mirror"
  mkdir -p lists/partial archives/partial
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $*" >sources.list
  cat >apt.conf <<END
Dir::Etc::SourceList "$PWD/sources.list";
Dir::Etc::SourceParts "/dev/null";
Dir::State::Lists "$PWD/lists";
Dir::State::status "/dev/null";
Dir::Cache "$PWD";
APT::Sandbox::User "$(id -un)";
Acquire::Languages "none";
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
END
  apt-get -c apt.conf -qq --error-on=any update ||
    fail "apt cannot use Debian $1 at $mirror. If its index has expired, the mirror is stale: see docs/install.md"
}

# unpack PACKAGE...: from the open suite into ./prefix.
unpack() {
  local archive
  apt-get -c apt.conf -qq download "$@"
  for archive in ./*.deb; do
    dpkg-deb -x "$archive" prefix
  done
}

# provide NAME RECIPE [ARGUMENT...]: makes $cache/NAME, unless the same recipe
# and arguments made it. RECIPE fills ./prefix in a scratch folder, which takes
# its place only when whole.
provide() {
  local prefix=$cache/$1
  shift
  mkdir -p "$(dirname "$prefix")"
  prefix=$(realpath "$prefix")
  (
    flock 9
    [ "$(cat "$prefix/.recipe" 2>/dev/null)" != "$*" ] || exit 0
    rm -rf "$prefix.partial"
    mkdir -p "$prefix.partial/prefix"
    trap 'rm -rf "$prefix.partial"' EXIT
    cd "$prefix.partial" || exit
    say "Unpacking into $prefix: ${*:2}"
    "$@"
    echo "$*" >prefix/.recipe
    [ ! -e "$prefix" ] || mv "$prefix" replaced
    mv prefix "$prefix"
  ) 9>"$prefix.lock"
}

from_sid() {
  open_suite sid main
  unpack "$@"
}

# rocm_from SUITE PACKAGE...: those, and the suite's device libraries.
rocm_from() {
  open_suite "$1" main
  # Our LLVM reads the bitcode of its own version and of earlier ones.
  local libraries
  libraries=$(apt-cache -c apt.conf pkgnames rocm-device-libs- | grep -E -- '-(1[0-9]|2[0-2])$' |
    sort -V | tail -n 1) || fail "Debian $1 has no ROCm device libraries for LLVM 22"
  unpack "${@:2}" "$libraries"
}

install_rocm6() { provide sdk/rocm6 rocm_from sid "${rocm_packages[@]}"; }

# install_rocm GPUPORT: ROCm 7, or else the one that the cache has, or else ROCm 6.
install_rocm() {
  local status
  # As the left side of ||, the recipe would go on after a step that fails.
  set +e
  (
    set -e
    provide sdk/rocm7 rocm_from experimental "${rocm_packages[@]}"
  )
  status=$?
  set -e
  [ "$status" -ne 0 ] || return 0
  say "ROCm 7 cannot be had from Debian experimental, so an earlier ROCm is used."
  "$1" doctor rocm >/dev/null 2>&1 || install_rocm6
}

# lay_out_cuda HEADERS LIBDEVICE PTXAS: the parts of a toolkit that Clang uses.
lay_out_cuda() {
  mkdir -p prefix/bin prefix/nvvm/libdevice
  cp -rL "$1" prefix/include
  cp -L "$2" prefix/nvvm/libdevice
  cp -L "$3" prefix/bin
}

cuda_from_conda() {
  say "These come from conda-forge, under NVIDIA's licence."
  "$(conda_client)" create -qy --no-deps -p "$PWD/conda" --override-channels -c conda-forge "$@"
  lay_out_cuda conda/targets/x86_64-linux/include conda/nvvm/libdevice/libdevice.10.bc conda/bin/ptxas
}

cuda_from_debian() {
  say "These come from Debian's non-free part, under NVIDIA's licence: a download of about 1 GB."
  open_suite trixie main non-free
  apt-get -c apt.conf -qq download "$@"
  local archive
  for archive in ./*.deb; do
    dpkg-deb --fsys-tarfile "$archive" | tar -x --exclude='*.a' --exclude='*.so*'
  done
  lay_out_cuda usr/include usr/lib/nvidia-cuda-toolkit/libdevice/libdevice.10.bc usr/bin/ptxas
}

conda_client() {
  [ "$(uname -m)" = x86_64 ] && { command -v micromamba || command -v mamba || command -v conda; }
}

# has_own_sdk GPUPORT NAME: whether gpuport finds one that we did not unpack.
has_own_sdk() {
  GPUPORT_CACHE=/nonexistent "$1" doctor "$2" >/dev/null 2>&1
}

# install_sdks GPUPORT
install_sdks() {
  has_own_sdk "$1" rocm || install_rocm "$1"
  if has_own_sdk "$1" cuda; then
    return
  elif conda_client >/dev/null; then
    provide sdk/cuda cuda_from_conda "${cuda_conda_packages[@]}"
  else
    provide sdk/cuda cuda_from_debian "${cuda_debian_packages[@]}"
  fi
}

# Ruff is in no stable release, and needs sid's C library to run.
ruff_from_sid() {
  from_sid "$@"
  mkdir -p prefix/bin
  cat >prefix/bin/ruff <<'END'
#!/bin/sh
usr=$(dirname "$0")/../usr
set -- "$usr"/lib/*-linux-gnu/ld-linux-*.so.? --library-path "$(echo "$usr"/lib/*-linux-gnu)" \
  "$usr/bin/ruff" "$@"
exec "$@"
END
  chmod +x prefix/bin/ruff
}

install_ruff() { provide ruff ruff_from_sid ruff libc6 libgcc-s1; }

install_peers() { provide peers from_sid hipify-perl; }

from_trixie() {
  open_suite trixie main
  unpack "$@"
}

from_conda() {
  "$(conda_client)" create -qy -p "$PWD/conda" --override-channels -c conda-forge "$@"
  rmdir prefix
  mv conda prefix
}

nvcc_from_conda() {
  say "These come from conda-forge, under NVIDIA's licence."
  from_conda --no-deps "$@"
  ln -s ../../nvvm prefix/targets/x86_64-linux/nvvm
}

# AMD's runtime library, and HIP's NVIDIA platform with an nvcc as old as it is.
install_hardware_sdks() {
  conda_client >/dev/null || fail "this needs micromamba, mamba or conda, on x86-64"
  provide sdk/hip-runtime from_conda hip-runtime-amd=6.3
  provide sdk/hip-nvidia from_trixie libamdhip64-dev
  provide sdk/cuda12 nvcc_from_conda cuda-version=12.9 cuda-cccl_linux-64 cuda-crt-dev_linux-64 \
    cuda-crt-tools cuda-cudart-dev_linux-64 cuda-cudart-static_linux-64 cuda-driver-dev_linux-64 \
    cuda-nvcc-dev_linux-64 cuda-nvcc-tools cuda-nvvm-impl cuda-nvvm-tools cuda-profiler-api
}
