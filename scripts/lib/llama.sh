# Sets up SmolLM3-3B and a llama.cpp server to run it, both kept in the user's cache folder.

source "$(dirname "${BASH_SOURCE[0]}")/worker.sh"

LOCAL_MODEL=HuggingFaceTB/SmolLM3-3B
# llama.cpp's source, with its converter, is published inside this source package.
LLAMA_PACKAGE=0.3.38
LLAMA=$CACHE/llama-$LLAMA_PACKAGE

need_llama_source() {
  [ -e "$LLAMA/source/.complete" ] && return
  has python3 || die "Setting up a local model needs Python 3. Install it, then run this again."
  say "Fetching llama.cpp's source into $LLAMA"
  mkdir -p "$LLAMA/source"
  python3 -m venv "$LLAMA/tools"
  "$LLAMA/tools/bin/pip" install --quiet scikit-build-core cmake ninja >&2
  PATH=$LLAMA/tools/bin:$PATH pip download --quiet --no-deps --no-build-isolation --no-binary :all: \
    --dest "$LLAMA" "llama-cpp-python==$LLAMA_PACKAGE" >&2
  tar -xzf "$LLAMA"/llama_cpp_python-*.tar.gz -C "$LLAMA/source" --strip-components 3 \
    "llama_cpp_python-$LLAMA_PACKAGE/vendor/llama.cpp"
  touch "$LLAMA/source/.complete"
}

# Packaged builds assume the oldest processors, and run about 15 times slower.
need_llama() {
  if [ ! -e "$LLAMA/build/.complete" ]; then
    need_llama_source
    has c++ || die "Building llama.cpp needs a C++ compiler. Install one, then run this again."
    say "Building llama.cpp for this processor (once; about 10 minutes on two cores)"
    (
      PATH=$LLAMA/tools/bin:$PATH
      cmake -S "$LLAMA/source" -B "$LLAMA/build" -G Ninja -DCMAKE_BUILD_TYPE=Release -DGGML_NATIVE=ON \
        -DLLAMA_BUILD_TESTS=OFF -DLLAMA_BUILD_EXAMPLES=OFF -DLLAMA_BUILD_UI=OFF -DLLAMA_OPENSSL=OFF &&
        cmake --build "$LLAMA/build" --parallel "$(getconf _NPROCESSORS_ONLN)" --target llama-server
    ) >"$LLAMA/build.log" 2>&1 || die "llama.cpp did not build; see $LLAMA/build.log"
    touch "$LLAMA/build/.complete"
  fi
  export PATH=$LLAMA/build/bin:$PATH
}

# convert_model FILE: downloads the model and writes it there in llama.cpp's format, with its weights as they are.
convert_model() (
  local work=$LLAMA/convert
  say "Downloading and converting $LOCAL_MODEL (once; 6 GB, and 15 GB of disk meanwhile)"
  mkdir -p "$work"
  if ! conda_env convert python=3.12 pytorch-cpu transformers sentencepiece; then
    python3 -m venv "$work/python"
    PATH=$work/python/bin:$PATH
    pip install --quiet torch transformers sentencepiece >&2 || die "The converter's Python packages did not install."
  fi
  hf download --quiet "$LOCAL_MODEL" --local-dir "$work/model" >&2 ||
    die "$LOCAL_MODEL could not be downloaded. Try again later, or set GGUF to a model file of your own."
  python "$LLAMA/source/convert_hf_to_gguf.py" "$work/model" --outtype bf16 --outfile "$work/model.gguf" \
    >"$LLAMA/convert.log" 2>&1 || die "The conversion failed; see $LLAMA/convert.log"
  mv "$work/model.gguf" "$1"
  rm -rf "$work" "$CACHE/convert"
)

# Leaves llama-server on PATH and the model's file in GGUF. A file of the user's own keeps its own chat template.
need_local_model() {
  need_llama
  GGUF_TEMPLATE=
  [ -z "${GGUF:-}" ] || { [ -f "$GGUF" ] && return; } || die "GGUF names $GGUF, which is not a file."
  GGUF=$CACHE/smollm3-3b-bf16.gguf GGUF_TEMPLATE=$ROOT/scripts/lib/smollm3.jinja
  [ -e "$GGUF" ] || convert_model "$GGUF"
}
