name: first-experiment
trials: 3
jobs: 2
timeout: 10m

tasks:
  - tasks/*

models:
  # Plays the steps in this file to the real agent: no key and no cost.
  - label: rehearsal
    script: steps.yaml

  # A model on this machine (Ollama, llama.cpp, vLLM, LM Studio):
  # - label: local
  #   model: qwen3-coder:30b
  #   base_url: http://localhost:11434/v1
  #   context: 32768   # start Ollama with OLLAMA_CONTEXT_LENGTH=32768

  # A cloud model, with its key in the provider's usual variable. `pilab models` lists them.
  # - anthropic/claude-sonnet-5-5
