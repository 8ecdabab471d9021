FROM pi-lab:pinned

RUN apt-get update \
 && apt-get install -y --no-install-recommends cargo gcc libc6-dev make \
 && rm -rf /var/lib/apt/lists/*
