VENV ?= .venv
BIN := $(VENV)/bin
RUNTIME := $(VENV)/.runtime
DEV := $(VENV)/.dev

# An editable install keeps running a stale compiled module, so the rules count as an input.
RULES := services/engine/tilefall_rules
INPUTS := pyproject.toml constraints.txt setup.py $(shell find $(RULES) -name '*.py')

.PHONY: run test lint faults install

run: $(RUNTIME)
	@exec $(BIN)/tilefall demo

test: $(DEV)
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile $(ARGS)

lint: $(DEV)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

SEEDS ?= 0-1999
faults: $(DEV)
	$(BIN)/pytest --numprocesses=auto --quiet tests/faults -k nothing_is_lost --seeds=$(SEEDS)

install: $(RUNTIME)

$(BIN)/pip:
	@python=$$(scripts/find_python.sh) && "$$python" -m venv $(VENV)

$(RUNTIME): EXTRAS :=
$(DEV): EXTRAS := [dev]
$(RUNTIME) $(DEV): $(INPUTS) | $(BIN)/pip
	@echo "Installing Tilefall in $(VENV) and compiling its rules. This takes a few minutes."
	@find services/engine -name '*.so' -delete
	@$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e '.$(EXTRAS)'
	@touch $(RUNTIME) $@

include infra/make.mk
