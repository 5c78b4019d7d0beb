# Sourced by the scripts beside this folder. Each need_* function leaves one tool ready to
# use: the one on PATH when it will do, else a copy kept in the user's cache folder.

set -euo pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
CACHE=${LENDHAND_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/lendhand}
RUST_MINOR=95
CONDA_RUST=1.96
ROTEL=0.0.1a15
WASM_TARGET=wasm32-unknown-unknown

export WRANGLER_SEND_METRICS=${WRANGLER_SEND_METRICS:-false}
export CLOUDFLARE_CF_FETCH_ENABLED=${CLOUDFLARE_CF_FETCH_ENABLED:-false}

say() { printf '==> %s\n' "$*" >&2; }
die() { printf 'error: %s\n' "$*" >&2; exit 1; }
has() { command -v "$1" >/dev/null 2>&1; }

# conda_env NAME PACKAGE...: puts a conda-forge environment on PATH, creating it once.
conda_env() {
  local prefix=$CACHE/$1
  shift
  if [ ! -e "$prefix/.complete" ]; then
    has micromamba || return 1
    say "Installing $* from conda-forge into $prefix"
    rm -rf "$prefix"
    micromamba create --yes --quiet --root-prefix "$CACHE/mamba" --prefix "$prefix" \
      --override-channels --channel conda-forge "$@" >&2 || return 1
    touch "$prefix/.complete"
  fi
  export PATH=$prefix/bin:$PATH
  hash -r
}

rust_will_do() {
  has cargo && has rustc || return 1
  [ "$(rustc --version | cut -d. -f2)" -ge "$RUST_MINOR" ] 2>/dev/null || return 1
  [ -d "$(rustc --print sysroot)/lib/rustlib/$WASM_TARGET" ] || return 1
  cargo clippy --version >/dev/null 2>&1 && cargo fmt --version >/dev/null 2>&1
}

need_rust() {
  rust_will_do && return
  conda_env "rust-$CONDA_RUST" "rust=$CONDA_RUST" "rust-std-$WASM_TARGET=$CONDA_RUST" && return
  if has rustup; then
    say "Installing stable Rust with $WASM_TARGET through rustup"
    rustup toolchain install stable --profile minimal --target "$WASM_TARGET" \
      --component clippy --component rustfmt >&2
    export RUSTUP_TOOLCHAIN=stable
    rust_will_do && return
  fi
  die "Rust 1.$RUST_MINOR or later is needed, with clippy, rustfmt and the $WASM_TARGET target. Install rustup (https://rustup.rs) or micromamba, then run this again."
}

node_will_do() {
  has node && has npm &&
    node -e 'const [a, b] = process.versions.node.split(".").map(Number); process.exit(a > 22 || (a === 22 && b >= 19) ? 0 : 1)'
}

need_node() {
  node_will_do || conda_env node 'nodejs>=22.19,<25' ||
    die "Node.js 22.19 or later is needed. Install it (https://nodejs.org) or micromamba, then run this again."
}

need_packages() {
  need_node
  local stamp=$ROOT/node_modules/.lendhand-lock
  # npm ci would follow a link, and empty the folder of the checkout that it belongs to.
  if [ ! -L "$ROOT/node_modules" ] && ! cmp -s "$ROOT/package-lock.json" "$stamp"; then
    say "Installing npm packages"
    (cd "$ROOT" && npm ci --no-audit --no-fund >&2)
    cp "$ROOT/package-lock.json" "$stamp"
  fi
  export PATH=$ROOT/node_modules/.bin:$PATH
}

# locked_version CRATE: the version that Cargo.lock holds.
locked_version() {
  awk -v name="\"$1\"" '$1 == "name" && $3 == name { getline; gsub(/"/, "", $3); print $3; exit }' "$ROOT/Cargo.lock"
}

# cargo_tool BINARY CRATE VERSION [cargo install flags]: puts that version on PATH.
cargo_tool() {
  local binary=$1 crate=$2 version=$3 prefix=$CACHE/$2-$3
  shift 3
  has "$binary" && "$binary" --version 2>/dev/null | grep -qwF "$version" && return
  if [ ! -x "$prefix/bin/$binary" ]; then
    say "Building $crate $version into $prefix (once)"
    CARGO_PROFILE_DEV_DEBUG=false CARGO_PROFILE_DEV_DEBUG_ASSERTIONS=false CARGO_INCREMENTAL=0 \
      cargo install "$crate" --version "$version" --bin "$binary" \
      --debug --root "$prefix" "$@" >&2
  fi
  export PATH=$prefix/bin:$PATH
}

need_builder() {
  cargo_tool worker-build worker-build "$(locked_version worker)" --locked
}

# Unoptimised, it is built two minutes sooner, and adds ten seconds to each quick build of a Worker.
need_bindgen() {
  cargo_tool wasm-bindgen wasm-bindgen-cli "$(locked_version wasm-bindgen)" --no-default-features
}

# worker-build would download its helpers from GitHub; naming local ones keeps a build to
# the package registries.
need_worker_build() {
  need_rust
  need_packages
  need_builder
  need_bindgen
  WASM_BINDGEN_BIN=$(command -v wasm-bindgen)
  export WASM_BINDGEN_BIN
  export ESBUILD_BIN=$ROOT/node_modules/.bin/esbuild
  export WASM_OPT_BIN=$ROOT/node_modules/.bin/wasm-opt
}

find_chromium() {
  local name
  for name in "${CHROMIUM:-}" chromium chromium-browser google-chrome google-chrome-stable \
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" \
    "/Applications/Chromium.app/Contents/MacOS/Chromium"; do
    [ -n "$name" ] && has "$name" && CHROMIUM=$(command -v "$name") && export CHROMIUM && return
  done
  return 1
}

apt_install() {
  has apt-get && [ "$(id -u)" = 0 ] || return 1
  say "Installing $* with apt-get"
  apt-get update -qq >&2
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >&2
}

need_chromium() {
  find_chromium || { apt_install chromium fonts-inter && find_chromium; } ||
    die "The browser tests need Chromium or Chrome. Install one, or set CHROMIUM to its path."
}

find_firefox() {
  local name
  for name in "${FIREFOX:-}" firefox-esr firefox /Applications/Firefox.app/Contents/MacOS/firefox; do
    [ -n "$name" ] && has "$name" && FIREFOX=$(command -v "$name") && export FIREFOX && return
  done
  return 1
}

need_firefox() {
  find_firefox || { apt_install firefox-esr && find_firefox; } || { conda_env firefox firefox && find_firefox; } ||
    die "One browser test needs Firefox. Install it, or set FIREFOX to its path."
}

# Rotel is an OpenTelemetry collector. Its makers publish it, for Linux, inside a Python wheel.
need_collector() {
  local prefix=$CACHE/rotel-$ROTEL
  [ "$(uname)" = Linux ] || return 0
  if [ ! -x "$prefix/rotel/rotel-agent" ]; then
    python3 -m pip --version >/dev/null 2>&1 || conda_env python python=3.12 pip ||
      die "The test of traces needs Python 3 with pip, to fetch a collector."
    python3 -m pip install --quiet --no-deps --upgrade --target "$prefix" "rotel==$ROTEL" >&2
    chmod +x "$prefix/rotel/rotel-agent"
  fi
  export COLLECTOR=$prefix/rotel/rotel-agent
}
