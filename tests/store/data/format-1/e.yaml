name: format-1
trials: 2
retries: 0
tasks: [task]
models:
  - label: uneven
    price: {input: 3, output: 15}
    script: {trials: [[touch done test_mine.py], [ls]]}
  - label: limited
    script: [ls, {status: 429}]
