# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing, and builds.
#
# GSOHC_TOOLCHAIN=apt or conda chooses where LLVM comes from. By default that is
# apt, if it has the packages and may install them.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
conda_prefix=$root/build-conda
toolchain_options=()

fail() {
  echo "error: $*" >&2
  exit 2
}

# Prints those of the named Debian packages that are not installed.
missing_packages() {
  local package
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      echo "$package"
  done
}

# Installs the Debian packages that are missing, or else sets apt_trouble.
try_apt() {
  local missing sudo=()
  apt_trouble="this system has no apt"
  command -v dpkg-query >/dev/null || return 1
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]})) || return 0

  if ((EUID != 0)); then
    apt_trouble="it takes root to run 'apt-get install ${missing[*]}'"
    command -v sudo >/dev/null && sudo true || return 1
    sudo=(sudo)
  fi
  echo "Installing ${missing[*]}"
  # One repository that is down need not stop the others.
  "${sudo[@]}" apt-get update -qq || true
  apt_trouble="apt-get could not install ${missing[*]}"
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends --no-remove "${missing[@]}"
}

install_packages() {
  try_apt "$@" || fail "$apt_trouble"
}

# Installs the conda-forge packages that are missing into build-conda, and makes
# the build use them.
use_conda() {
  local conda record=$conda_prefix/gsohc-packages verb=create
  if grep -qvxFsf "$record" < <(printf '%s\n' "$@") || [[ ! -f $record ]]; then
    conda=$(command -v "${MAMBA_EXE:-micromamba}" || command -v mamba ||
      command -v "${CONDA_EXE:-conda}") || return 1
    [[ ! -d $conda_prefix/conda-meta ]] || verb=install
    echo "Installing $* from conda-forge into $conda_prefix"
    "$conda" "$verb" -qy -p "$conda_prefix" --override-channels -c conda-forge "$@" ||
      fail "$conda could not install them"
    printf '%s\n' "$@" >>"$record"
  fi
  # The second folder has FileCheck.
  PATH=$conda_prefix/bin:$conda_prefix/libexec/llvm:$PATH
  toolchain_options=("-DCMAKE_PREFIX_PATH=$conda_prefix"
    "-DLLVM_DIR=$conda_prefix/lib/cmake/llvm" -DGSOHC_FIND_SYSTEM_HEADERS=ON)
}

# Puts nvcc on the PATH.
find_toolkit() {
  PATH=${CUDA_PATH:+$CUDA_PATH/bin:}$PATH:/usr/local/cuda/bin
  command -v nvcc >/dev/null ||
    fail "found no CUDA Toolkit. Install one from" \
      "https://developer.nvidia.com/cuda-downloads (no GPU or driver is needed)," \
      "or set CUDA_PATH to the one that you have."
}

# prepare LLVM_VERSION [tests]
prepare() {
  find_toolkit
  local debian=(ccache cmake g++ ninja-build {clang,clang-tidy,lld}-"$1"
    {libclang-,libclang-cpp,llvm-}"$1"-dev)
  local extras=(bear git make pre-commit python3)
  # clang-tidy reads the user's code with these C++ headers too.
  local conda=(ccache cmake ninja zlib zstd {clangdev,clang-tools,clangxx,lld,llvmdev}"=$1"
    {libgcc,libstdcxx}-devel_linux-64=12)
  if [[ ${2-} == tests ]]; then
    debian+=("${extras[@]}" libgmock-dev libgtest-dev libclang-rt-"$1"-dev llvm-"$1"-tools vim)
    conda+=(bear git gmock gtest lit make pre-commit python)
  fi

  local toolchain=${GSOHC_TOOLCHAIN-}
  [[ $toolchain || ! -f $conda_prefix/gsohc-packages ]] || toolchain=conda
  [[ $toolchain =~ ^(apt|conda|)$ ]] || fail "GSOHC_TOOLCHAIN is apt or conda, not '$toolchain'"
  apt_trouble="conda was chosen"
  if [[ $toolchain != conda ]]; then
    [[ $(missing_packages "${debian[@]}") ]] || return 0
    try_apt "${debian[@]}" "${extras[@]}" && return
  fi
  [[ $toolchain != apt ]] && use_conda "${conda[@]}" && return
  fail "cannot install LLVM $1 with clang-tidy's headers, CMake, Ninja and ccache, as" \
    "$apt_trouble. Put micromamba or conda on the PATH, which needs no root" \
    "(https://mamba.readthedocs.io), or give apt a source of LLVM $1: Debian 12 has" \
    "one in bookworm-security, and https://apt.llvm.org has others."
}

# configure PRESET DIRECTORY [CMAKE_OPTION...]
configure() {
  cmake -S "$root" --preset "$1" --log-level=WARNING "${toolchain_options[@]}" \
    -B "${@:2}" >/dev/null || fail "CMake could not configure '$2'"
}
