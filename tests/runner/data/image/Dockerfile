FROM pi-lab:pinned

# Node looks for packages in every folder above a task, so one set at the root serves them all.
COPY packages/node_modules /node_modules
ENV PATH="${PATH}:/node_modules/.bin"
