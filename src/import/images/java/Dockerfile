FROM pi-lab:pinned

RUN apt-get update \
 && apt-get install -y --no-install-recommends \
      default-jdk-headless junit5 libassertj-core-java \
 && rm -rf /var/lib/apt/lists/*

# The class path of every exercise.
RUN mkdir -p /usr/local/share/java \
 && for jar in apiguardian-api assertj-core junit-jupiter-api junit-jupiter-engine junit-jupiter-params \
      junit-platform-commons junit-platform-console junit-platform-engine junit-platform-launcher \
      junit-platform-reporting opentest4j opentest4j-reporting-events opentest4j-reporting-schema picocli; do \
      cp "/usr/share/java/$jar.jar" /usr/local/share/java/ || exit; \
    done

COPY run-tests /usr/local/bin/run-tests
