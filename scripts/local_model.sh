#!/usr/bin/env bash
# A real but tiny chat model, to test the protocol and the guards. Needs uv and micromamba.
#   scripts/local_model.sh install       llama.cpp and SmolLM2-135M-Instruct, into .cache/local-model
#   scripts/local_model.sh serve [PORT]  then set OPENAI_BASE_URL=http://127.0.0.1:PORT/v1
set -euo pipefail
scripts=$(cd "$(dirname "$0")" && pwd)
home=$(dirname "$scripts")/.cache/local-model

case "${1:-}" in
  install)
    [ -x "$home/env/bin/llama-server" ] ||
      micromamba create --quiet --yes --prefix "$home/env" --channel conda-forge 'llama.cpp=9222=cpu*'
    [ -f "$home/smollm2.gguf" ] || uv run --quiet --script "$scripts/smollm_to_gguf.py" "$home/smollm2.gguf"
    ;;
  serve)
    exec "$home/env/bin/llama-server" --model "$home/smollm2.gguf" --alias smollm2 \
      --host 127.0.0.1 --port "${2:-8080}" --ctx-size 8192 --parallel 1 --temp 0 --repeat-penalty 1.15 \
      --jinja --chat-template-file "$scripts/smollm_chat.jinja"
    ;;
  *)
    echo "usage: $0 install | serve [PORT]" >&2
    exit 2
    ;;
esac
