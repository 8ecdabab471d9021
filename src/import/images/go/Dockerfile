FROM pi-lab:pinned

RUN apt-get update \
 && apt-get install -y --no-install-recommends \
      golang-go gotestsum \
 && rm -rf /var/lib/apt/lists/*

# Debian's Go comes with its standard library compiled.
ENV CGO_ENABLED=0 GOPROXY=off

COPY run-tests /usr/local/bin/run-tests
