FROM pi-lab:pinned

# The optional packages are for the clipboard, the microphone and a terminal, none of which a trial has.
RUN npm install --global --prefix /usr/local --omit=optional --ignore-scripts --no-audit --no-fund \
      @qwen-code/qwen-code@0.24.4 \
 && npm cache clean --force
