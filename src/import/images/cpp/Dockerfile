FROM pi-lab:pinned

RUN apt-get update \
 && apt-get install -y --no-install-recommends \
      catch2 cmake g++ libboost-date-time-dev make \
 && rm -rf /var/lib/apt/lists/*

COPY run-tests /usr/local/bin/run-tests
