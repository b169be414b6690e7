# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing, and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

fail() {
  echo "error: $*" >&2
  exit 2
}

# Installs those of the named Debian packages that are missing.
install_packages() {
  command -v dpkg-query >/dev/null ||
    fail "this script needs Debian; elsewhere, install the equivalents of" \
      "$* and run 'cmake --preset release && cmake --build build-release'"
  local package missing=() sudo=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  echo "Installing ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "run 'apt-get install ${missing[*]}' as root"
    sudo=(sudo)
  fi
  "${sudo[@]}" apt-get update -qq || fail "apt-get could not update its lists"
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends --no-remove "${missing[@]}" ||
    fail "apt-get could not install them; Debian 12 has LLVM 22 in bookworm-security"
}

# Puts nvcc on the PATH.
find_toolkit() {
  PATH=${CUDA_PATH:+$CUDA_PATH/bin:}$PATH:/usr/local/cuda/bin
  command -v nvcc >/dev/null ||
    fail "found no CUDA Toolkit. Install one from" \
      "https://developer.nvidia.com/cuda-downloads (no GPU or driver is needed)," \
      "or set CUDA_PATH to the one that you have."
}

# prepare LLVM_VERSION
prepare() {
  find_toolkit
  install_packages bear ccache cmake g++ git libgmock-dev libgtest-dev make \
    ninja-build pre-commit python3 {clang,clang-tidy,lld}-"$1" \
    {libclang-,libclang-cpp,libclang-rt-}"$1"-dev llvm-"$1"-{dev,tools}
}

# configure PRESET DIRECTORY [CMAKE_OPTION...]
configure() {
  cmake -S "$root" --preset "$1" --log-level=WARNING -B "${@:2}" >/dev/null ||
    fail "CMake could not configure '$2'"
}
