PYTHON ?= python3
BIN := .venv/bin

.PHONY: install train test test-slow lint peer

install: .venv/installed

# A .venv that make began and could not finish may be of the wrong Python, so it is made afresh.
.venv/installed: pyproject.toml constraints.txt
	test ! -f .venv/unfinished || rm -r .venv
	test -d .venv || { mkdir .venv && touch .venv/unfinished && $(PYTHON) -m venv .venv; }
	@$(BIN)/python -c 'import sys; sys.exit(None if sys.version_info >= (3, 11) else sys.argv[1])' \
		"emoreply needs Python 3.11 or later; name one, as in: make install PYTHON=python3.12"
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	rm -f .venv/unfinished
	touch $@

train: install
	$(BIN)/python train.py

test: install
	$(BIN)/pytest

test-slow: install
	$(BIN)/pytest -m slow

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

# OpenNMT-py for the benchmarks. It asks for an old torch, so its needs are listed here instead.
peer:
	$(PYTHON) -m venv --clear .venv-peer
	.venv-peer/bin/pip install --quiet --constraint constraints.txt torch configargparse \
		ctranslate2 fasttext-wheel pyahocorasick pyonmttok pyyaml rapidfuzz sacrebleu six spacy \
		tensorboard
	.venv-peer/bin/pip install --quiet --no-deps OpenNMT-py==3.5.1
