# Does a prompt help? One model under three system prompts; the first is the baseline.
name: prompt-ab
trials: 5
jobs: 3
budget: {usd: 20, trial_usd: 1}

tasks:
  - ../fixtures/*

models:
  - anthropic/claude-haiku-5-5   # the key is read from ANTHROPIC_API_KEY

conditions:
  - name: stock
  - name: check-your-work
    append_prompt: ../prompts/check-your-work.md
  - name: minimal
    system_prompt: ../prompts/minimal-system.md

judge: anthropic/claude-sonnet-5-5   # for retry-docs, which has no tests
