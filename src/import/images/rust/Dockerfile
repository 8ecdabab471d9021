FROM pi-lab:pinned

RUN apt-get update \
 && apt-get install -y --no-install-recommends \
      cargo-web rustc-web gcc libc6-dev \
      librust-anyhow-dev librust-itertools-dev librust-num-bigint-dev librust-num-traits-dev \
      librust-permutohedron-dev librust-rand-dev librust-regex+default-dev librust-thiserror-dev librust-time-dev \
 && rm -rf /var/lib/apt/lists/*

# Cargo looks for its settings in every folder above an exercise.
COPY config.toml /.cargo/config.toml
COPY junit.awk /usr/local/share/junit.awk
COPY run-tests /usr/local/bin/run-tests
