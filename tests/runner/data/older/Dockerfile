FROM pi-lab:pinned

COPY packages/node_modules /node_modules
COPY make /usr/local/bin/make
COPY wheels /wheels
# A virtual environment, which sees none of the system's packages.
RUN python3 -m venv --without-pip /venv \
 && for wheel in /wheels/*.whl; do python3 -m zipfile --extract "$wheel" /venv/lib/python3.11/site-packages; done \
 && install /venv/lib/python3.11/site-packages/uv-*.data/scripts/uv /usr/local/bin/uv
ENV PATH="${PATH}:/node_modules/.bin"
