# shellcheck shell=bash
# The checkers of Python, from PyPI. They go in the cache of tools.sh.

# pytest is there for its types.
PYTHON_CHECKERS=(ruff==0.17.8 mypy==2.5.0 pytest==9.2.0)

from_pypi() {
	require program:pip3:python3-pip
	quietly python3 -m pip install --target "$1" "${PYTHON_CHECKERS[@]}"
}

# Sets PYTHON_TOOLS to a folder of packages.
use_python_checkers() {
	local name
	name=python-checkers-$(cksum <<<"${PYTHON_CHECKERS[*]} $(python3 --version)" | cut -d ' ' -f 1)

	provide "$name" from_pypi
	PYTHON_TOOLS=$TOOLS/$name
}

run_ruff() {
	use_python_checkers
	"$PYTHON_TOOLS/bin/ruff" check --quiet --no-cache --config tests/ruff.toml "$@" &&
		"$PYTHON_TOOLS/bin/ruff" format --quiet --no-cache --diff --config tests/ruff.toml "$@"
}

run_mypy() {
	use_python_checkers
	PYTHONPATH=$PYTHON_TOOLS python3 -m mypy --strict --no-error-summary --cache-dir build/mypy "$@"
}
