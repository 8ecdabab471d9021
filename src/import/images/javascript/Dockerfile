FROM pi-lab:pinned

# Node looks for packages in every folder above an exercise, so one set at the root serves them all.
RUN npm install --prefix /tmp/jest --no-save --no-package-lock --ignore-scripts --no-audit --no-fund \
      jest@29.7.0 babel-jest@29.7.0 jest-junit@16.0.0 @babel/core@7.25.2 \
      @exercism/babel-preset-javascript@0.2.1 core-js@3.37.1 \
 && mv /tmp/jest/node_modules /node_modules \
 && npm cache clean --force
ENV PATH="${PATH}:/node_modules/.bin"

COPY run-tests /usr/local/bin/run-tests
