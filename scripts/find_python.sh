#!/bin/sh
# Prints a Python that can make Tilefall's virtual environment, or says what to install.
for python in ${PYTHON:-python3 python3.13 python3.12 python3.11 python3.14 python}; do
    if "$python" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
        echo "$python"
        exit
    fi
done
cat >&2 <<'END'
Tilefall needs Python 3.11 or newer, with its venv module. Install it and run make again:
  Debian 12, Ubuntu 24.04   sudo apt install python3 python3-venv python3-dev gcc
  Fedora                    sudo dnf install python3 python3-devel gcc
  macOS                     brew install python
Or name one that you have: make run PYTHON=/path/to/python3
END
exit 1
