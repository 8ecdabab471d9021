FROM pi-lab:pinned

RUN apt-get update \
 && apt-get install -y --no-install-recommends golang-go gotestsum make \
 && rm -rf /var/lib/apt/lists/*
