# Does a model on this machine solve what a paid one does? Put in your own two, and try it with --dry-run first.
name: local-vs-cloud
trials: 5
jobs: 2
budget: {usd: 20, trial_usd: 1}

tasks:
  - ../fixtures/*

models:
  - label: cloud
    model: anthropic/claude-sonnet-5-5   # the key is read from ANTHROPIC_API_KEY

  - label: local
    model: qwen3-coder:30b
    base_url: http://localhost:11434/v1  # Ollama; start it with OLLAMA_CONTEXT_LENGTH=32768
    context: 32768
    price: {input: 0, output: 0}
    max_parallel: 1

# With no `judge`, the trials of retry-docs wait for you and `pilab review`. A model that is in the race should not judge it.
