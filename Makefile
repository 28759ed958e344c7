PYTHON ?= python3
BIN := .venv/bin

.PHONY: install train test test-slow lint peer

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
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
	$(PYTHON) -m venv .venv-peer
	.venv-peer/bin/pip install --quiet --constraint constraints.txt torch configargparse \
		ctranslate2 fasttext-wheel pyahocorasick pyonmttok pyyaml rapidfuzz sacrebleu six spacy \
		tensorboard
	.venv-peer/bin/pip install --quiet --no-deps OpenNMT-py==3.5.1
