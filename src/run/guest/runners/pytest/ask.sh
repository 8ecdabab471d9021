# shellcheck shell=sh
export PYTEST_ADDOPTS="--junitxml=$PILAB_REPORTS/pytest-last.xml ${PYTEST_ADDOPTS-}"
