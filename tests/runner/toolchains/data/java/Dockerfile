FROM pi-lab:pinned

RUN apt-get update \
 && apt-get install -y --no-install-recommends default-jdk-headless gradle junit4 libmaven-compiler-plugin-java libmaven-resources-plugin-java libsurefire-java make maven \
 && rm -rf /var/lib/apt/lists/*
