#!/usr/bin/env bash
# The steps of action.yml, one for each first argument. All but `report` and `check` run outside the user's checkout.
set -euo pipefail

home=$RUNNER_TEMP/mustcov

target() {
  case "$RUNNER_OS $RUNNER_ARCH" in
    "Linux X64") echo x86_64-unknown-linux-gnu ;;
    "Linux ARM64") echo aarch64-unknown-linux-gnu ;;
    "macOS X64") echo x86_64-apple-darwin ;;
    "macOS ARM64") echo aarch64-apple-darwin ;;
    "Windows X64") echo x86_64-pc-windows-msvc ;;
  esac
}

sha256() {
  if [ "$RUNNER_OS" = macOS ]; then shasum -a 256 "$@"; else sha256sum "$@"; fi
}

# Only a tag has a release. Where there is none, the output `source` is a digest of what has to be built.
download() {
  local name address
  name=mustcov-${REF#v}-$(target)
  address=$GITHUB_SERVER_URL/$REPOSITORY/releases/download/$REF/$name.tar.gz
  mkdir -p "$home/bin"
  echo "$home/bin" >>"$GITHUB_PATH"
  cd "$home"
  if [ -n "$REF" ] && curl --fail --silent --location --retry 3 --remote-name-all "$address" "$address.sha256"; then
    sha256 --check "$name.tar.gz.sha256"
    tar -xzf "$name.tar.gz" --strip-components 1 -C bin
  else
    echo "\`$REF\` has no release for $RUNNER_OS $RUNNER_ARCH, so mustcov comes from the cache or is built."
    echo "source=$(source_digest)" >>"$GITHUB_OUTPUT"
  fi
}

source_digest() {
  cd "$GITHUB_ACTION_PATH"
  find Cargo.toml Cargo.lock src templates standard/checks generated/*.schema.json -type f | sort |
    while read -r file; do sha256 "$file"; done | sha256 | cut -d' ' -f1
}

# The user's toolchain and flags are meant for their own code.
build() {
  cd "$home"
  unset RUSTFLAGS CARGO_BUILD_TARGET
  RUSTUP_TOOLCHAIN=stable cargo install --locked --force --path "$GITHUB_ACTION_PATH" --root "$home"
}

with_results() {
  local arguments=("$@") path
  while read -r path; do
    if [ -n "$path" ]; then arguments+=("--junit=$path"); fi
  done <<<"$JUNIT"
  mustcov "${arguments[@]}"
}

report() {
  with_results report --format html --output="$REPORT"
}

# A misspelt switch must not quietly weaken the gate.
is_on() {
  case "$2" in
    true | True | TRUE) return 0 ;;
    false | False | FALSE) return 1 ;;
    *) echo "::error::The input \`$1\` has to be true or false." && exit 2 ;;
  esac
}

check() {
  local flags=(--format github)
  if is_on release "$RELEASE"; then flags+=(--release); fi
  if is_on run "$RUN"; then flags+=(--run); fi
  with_results check "${flags[@]}"
}

"$1"
