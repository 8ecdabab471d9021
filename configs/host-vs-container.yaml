# Does isolation cost anything? The same model and tasks, with Pi in three places.
#
#   pilab run configs/host-vs-container.yaml --allow-host
#
# `tools` and `host` need Pi on this machine, in the image's version. Under `host` the model's commands run as you.
name: host-vs-container
trials: 5

tasks:
  - ../fixtures/slugify

models:
  - label: local
    model: qwen3-coder:30b
    base_url: http://localhost:11434/v1
    context: 32768

conditions:
  - name: container
  - name: tools
    isolation: tools
  - name: host
    isolation: host
