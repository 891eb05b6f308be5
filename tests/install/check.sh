#!/usr/bin/env bash
# Uses cubesvd from outside its tree, as a user would, with the examples that the docs print.
# Usage: check.sh package|deb|fetch SOURCE_DIR BUILD_DIR
set -euo pipefail
kind=$1 source=$2 build=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

require() {
  command -v "$@" >/dev/null || { echo "skipped: $1 is not installed"; exit 77; }
}

# first_example LANGUAGE PAGE
first_example() {
  awk -v fence="\`\`\`$1" '$0 == fence { on = 1; next } on && /^```/ { exit } on' "$source/$2"
}

# suggests_ship COMMAND...: each example asks for a tag that only a "ship" can be.
suggests_ship() {
  "$@" | tee output
  grep -q ship output
}

# use CMAKE_OPTION...: builds and runs the user's project.
use() {
  cmake -S consumer -B consumer-build -G Ninja --log-level=WARNING "$@"
  cmake --build consumer-build --parallel "$(nproc)"
  for example in readme cpp_api c_api; do suggests_ship "consumer-build/$example"; done
}

# use_installed PREFIX
use_installed() {
  rm -rf consumer-build
  use -DCMAKE_PREFIX_PATH="$1"
  require pkg-config
  local folder flags
  folder=$(dirname "$(find "$1" -name cubesvd.pc)")
  read -ra flags < <(PKG_CONFIG_PATH=$folder pkg-config --cflags --libs cubesvd)
  cc -std=c99 -Wall -Werror consumer/c_api.c "${flags[@]}" -Wl,-rpath,"$folder/.." -o by_pkg_config
  suggests_ship ./by_pkg_config
}

# use_programs PREFIX
use_programs() {
  "$1/bin/cubesvd" train tags.csv -o model.npz
  suggests_ship "$1/bin/cubesvd" recommend model.npz --user ada --item photo7 -n 1
  ldd "$1"/bin/* >libraries
  if grep -F -e "$build/" -e "not found" libraries; then exit 1; fi
}

cp -r "$source/tests/install/consumer" .
first_example cpp README.md >consumer/readme.cpp
first_example cpp docs/reference/cpp-api.md >consumer/cpp_api.cpp
first_example c docs/reference/c-api.md >consumer/c_api.c
printf '%s\n' user,item,tag ada,photo1,ship ada,photo2,ship bob,photo7,ship bob,photo2,sea >tags.csv

case $kind in
  package)
    cmake --install "$build" --prefix "$work/first" >/dev/null
    mv first moved
    use_programs "$work/moved"
    use_installed "$work/moved"
    ;;
  deb)
    require dpkg-shlibdeps
    cpack --config "$build/CPackConfig.cmake" -B "$work"
    dpkg-deb --field ./*.deb Depends | grep libopenblas0-openmp
    dpkg-deb --extract ./*.deb root
    grep -q ^ExecStart=/usr/bin/cubesvd-serve root/usr/lib/systemd/system/cubesvd-serve.service
    use_programs "$work/root/usr"
    use_installed "$work/root/usr"
    ;;
  fetch)
    require git
    git init -q -b main origin
    cp -r "$source"/{CMakeLists.txt,README.md,CHANGELOG.md,cmake,docs,lib,third_party} origin
    git -C origin add .
    git -C origin -c user.name=test -c user.email=test@example.invalid commit -qm Test
    use -DCUBESVD_URL="file://$work/origin" -DCUBESVD_INSTALL=ON  --no-warn-unused-cli \
      -DCMAKE_DISABLE_FIND_PACKAGE_{Boost,PostgreSQL,MPI}=ON
    # That build is static, so it serves to test a static package too.
    cmake --install consumer-build --prefix "$work/static" >/dev/null
    use_installed "$work/static"
    ;;
esac
