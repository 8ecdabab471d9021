# Two agents on one model. Build the second one's image first:
#   pilab image build && docker build --tag pi-lab-qwen-code configs/qwen-code
name: pi-vs-qwen-code
trials: 5

tasks:
  - ../fixtures/slugify
  - ../fixtures/event-export
  - ../fixtures/shipping-refactor

models:
  - label: local
    model: qwen3-coder:30b
    base_url: http://localhost:11434/v1
    context: 65536
    max_parallel: 1

conditions:
  - name: pi
  - name: qwen-code
    image: pi-lab-qwen-code
    agent:
      # It reads the prompt from standard input, and finds the model by OPENAI_BASE_URL, OPENAI_API_KEY and OPENAI_MODEL.
      command: qwen --auth-type openai --approval-mode yolo --output-format stream-json
