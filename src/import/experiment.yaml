name: NAME
trials: 1
jobs: 2
timeout: 15m

tasks:
  - "TASKS"

models:
  # Scripted to change nothing: it tries the set-up with no key and no cost. Put your own models in its place.
  - label: idle
    script: [ls]

  # A model on this machine (Ollama, llama.cpp, vLLM, LM Studio):
  # - label: local
  #   model: qwen3-coder:30b
  #   base_url: http://localhost:11434/v1

  # A cloud model, with its key in the provider's usual variable. `pilab models` lists them.
  # - anthropic/MODEL-ID
