# Builds a Worker crate into its build/ folder, unless what is there is already current.

source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

source_digest() {
  (cd "$ROOT" && find Cargo.toml Cargo.lock src durable/Cargo.toml durable/src "$1/Cargo.toml" "$1/src" \
    scripts/lib/worker.sh -type f | LC_ALL=C sort | xargs cksum | cksum)
}

# compile CRATE_FOLDER dev|release: runs cargo as worker-build will, which then finds that done.
compile() {
  cd "$ROOT/$1" && WASM_BINDGEN_USE_JS_SYS=1 cargo build --lib --target "$WASM_TARGET" --profile "$2"
}

# build_worker CRATE_FOLDER dev|release. A current release build also serves for dev.
build_worker() {
  local crate=$1 profile=$2 stamp=$ROOT/$1/build/.stamp digest built flags=(--release)
  local module=$ROOT/$crate/build/index_bg.wasm
  digest=$(source_digest "$crate")
  built=$(cat "$stamp" 2>/dev/null || true)
  [ "$built" = "release $digest" ] || [ "$built" = "$profile $digest" ] && return
  need_rust
  need_node
  say "Building $crate ($profile). The first time, with its tools, this takes five or six minutes on two cores"
  # A pipeline runs them side by side, and unlike background jobs they stop at Ctrl-C.
  need_packages >&2 | need_builder >&2 | need_bindgen >&2 | compile "$crate" "$profile" >&2
  need_worker_build
  [ "$profile" = dev ] && flags=(--dev)
  rm -f "$stamp"
  (cd "$ROOT/$crate" && worker-build "${flags[@]}" >&2)
  # worker-build always keeps function names, which are a tenth of the download. In order of name, like
  # functions stand together and compress better.
  [ "$profile" = dev ] || "$WASM_OPT_BIN" --reorder-functions-by-name --strip-debug "$module" -o "$module"
  echo "$profile $digest" >"$stamp"
}

# prebuilt_config MAIN: prints wrangler.toml for a Worker that needs no build.
prebuilt_config() {
  sed -e '/^\[build\]/,/^$/d' -e "s|^main = .*|main = \"$1\"|" "$ROOT/wrangler.toml"
}
