#!/usr/bin/env bash
# Installs the packages that are missing, builds, and runs the demo, the tests or the linters.
set -euo pipefail
cd "$(dirname "$0")"

# install_packages GROUP...: the groups are those of third_party/packages.txt.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu: install what third_party/packages.txt lists yourself." >&2
    return
  fi
  local group packages package missing=() as_root=()
  while read -r group packages; do
    [[ " $* " == *" ${group%:} "* ]] || continue
    for package in $packages; do
      [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
        missing+=("$package")
    done
  done <third_party/packages.txt
  ((${#missing[@]})) || return 0
  echo "Installing: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
}

# build PRESET [TARGET]
build() {
  cmake --preset "$1" --log-level=WARNING -DCUBESVD_WERROR="${CUBESVD_WERROR:-OFF}" >/dev/null
  cmake --build --preset "$1" --target "${2:-all}" --parallel "$(nproc)"
}

# Prints a cubesvd command, then runs it.
step() {
  printf '\n$ cubesvd %s\n' "$*"
  ../bin/cubesvd "$@"
}

demo() {
  mkdir -p build/demo
  cd build/demo
  step generate --like artigo -o tags.csv
  step decompose tags.csv --rank 13 -o model.npz
  step decompose tags.csv --method poisson --rank 13 --html topics.html
  step generate --like artigo --scale 0.005 -o few-tags.csv
  step train few-tags.csv -o recommender.npz
  step recommend recommender.npz --user user-1 --item myth-2
  step recommend recommender.npz --user user-1 --tag harbour
  step similar recommender.npz --mode tag harbour -n 8
}

lint() {
  cmake --preset lint --log-level=WARNING >/dev/null
  local sources
  mapfile -t sources < <(find lib apps tests -name '*.[ch]pp' -o -name '*.[ch]')
  clang-format-16 --dry-run --Werror "${sources[@]}"
  shellcheck run.sh .ci/run tests/install/check.sh
  cmake -DROOT="$PWD" -P cmake/CheckLayering.cmake
  sed -n 's/^ *"file": "\(.*\)",\?$/\1/p' build-lint/compile_commands.json |
    xargs -d '\n' -P "$(nproc)" -n 1 clang-tidy-16 -p build-lint --quiet 2>&1 |
    sed '/warnings\? generated/d'
}

# conda_tools FOLDER PACKAGE...
conda_tools() {
  [[ -d $1 ]] || micromamba create --yes --quiet --override-channels -c conda-forge --prefix "$@"
}

# Lints the Python code, builds a wheel, and tests it beside the newest NumPy, pandas and Arrow.
wheel() {
  local work=$PWD/build-wheel
  conda_tools "$work/tools" python pip scikit-build-core ruff mypy pytest numpy pandas pandas-stubs \
    scipy pyarrow polars python-duckdb
  "$work/tools/bin/ruff" check --no-cache
  "$work/tools/bin/ruff" format --no-cache --check
  "$work/tools/bin/pip" wheel --quiet --no-build-isolation --no-deps --wheel-dir "$work" .
  "$work/tools/bin/pip" install --quiet --no-index --no-deps --force-reinstall "$work"/*.whl
  # The build writes one of the package's modules, so mypy checks what the wheel holds.
  rm -rf "$work/unpacked"
  "$work/tools/bin/python" -m zipfile --extract "$work"/*.whl "$work/unpacked"
  "$work/tools/bin/mypy" --cache-dir "$work/mypy" "$work/unpacked/cubesvd" apps/bench/*.py
  # The program of `newest` reads Parquet, so the two can be compared.
  if [[ -x build-newest/bin/cubesvd ]]; then
    export CUBESVD_PROGRAM=$PWD/build-newest/bin/cubesvd CUBESVD_HAS_PARQUET=1
  fi
  CUBESVD_SHARED='' "$work/tools/bin/python" -B -m pytest -q -p no:cacheprovider tests/python
}

# Builds with conda-forge's newest compiler, fmt, Boost, Eigen and Arrow, and runs the quick tests.
newest() {
  local tools=$PWD/build-newest/tools platform
  conda_tools "$tools" gxx fmt libboost-devel eigen libarrow libparquet
  platform=$(g++ -print-multiarch)
  # The other dependencies are Debian's, so the compiler must use Debian's C library too.
  export CC=$tools/bin/gcc CXX=$tools/bin/g++ CMAKE_PREFIX_PATH=$tools
  export CFLAGS="--sysroot=/ -B/usr/lib/$platform -idirafter /usr/include/$platform"
  export CXXFLAGS=$CFLAGS LDFLAGS="-Wl,-rpath,$tools/lib -Wl,-rpath-link,$tools/lib:/usr/lib/$platform"
  build newest
  ctest --preset newest
  # Debian has no Arrow, so `lint` cannot see this file.
  clang-tidy-16 --quiet lib/src/parquet/parquet.cpp -- -std=c++20 -Ilib/include -Ilib/src -isystem "$tools/include"
}

# fuzz SECONDS: for each target.
fuzz() {
  cd build-fuzz
  for target in table records folder coordinates npy model; do
    mkdir -p "corpus/$target"
    CUBESVD_FUZZ_TARGET=$target bin/cubesvd-fuzz "corpus/$target" \
      -max_total_time="$1" -max_len=20000 -timeout=30
  done
}

case ${1:-} in
  build) install_packages build; build default ;;
  demo) install_packages build; build default cubesvd_cli; demo ;;
  test) install_packages build deb mpi test; build default; ctest --preset default ;;
  sanitize) install_packages build test; build sanitize; ctest --preset sanitize ;;
  threads) install_packages build; build threads cubesvd-tests; ctest --preset threads ;;
  newest) install_packages build test mpi lint; newest ;;
  wheel) install_packages build; wheel ;;
  deb) install_packages build deb; build default; cpack --config build/CPackConfig.cmake -B build ;;
  lint) install_packages build mpi lint; lint ;;
  fuzz) install_packages build fuzz; build fuzz cubesvd-fuzz; fuzz "${2:-600}" ;;
  *) echo "usage: ./run.sh demo | build | test | deb | lint | sanitize | threads | newest | wheel | fuzz [SECONDS]" >&2; exit 2 ;;
esac
