# Fetches AgentDojo into the cache, and records its calls there as $RECORDING.

source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

AGENTDOJO=0.1.35

need_agentdojo() {
  local prefix=$CACHE/agentdojo-$AGENTDOJO recorder=$ROOT/tests/bench/attacks/record.py
  RECORDING=$prefix/recording-$(cksum <"$recorder" | cut -d' ' -f1).json
  [ -s "$RECORDING" ] && return
  python3 -c 'import pip, sys; sys.exit(sys.version_info < (3, 10))' 2>/dev/null ||
    conda_env python python=3.12 pip || die "AgentDojo needs Python 3.10 or later, with pip."
  say "Fetching AgentDojo $AGENTDOJO into $prefix, and recording its calls (once)"
  python3 -m pip install --quiet --upgrade --no-compile --target "$prefix/packages" "agentdojo==$AGENTDOJO" >&2
  PYTHONPATH=$prefix/packages python3 "$recorder" >"$RECORDING.part"
  mv "$RECORDING.part" "$RECORDING"
}
