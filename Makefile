PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

.PHONY: demo test lint manual benchmark add-on test-blender

demo: $(VENV)/installed
	$(BIN)/vhuman run demo -o out/demo.glb -o out/demo.png -o out/demo.gif --report out/demo.json

test: $(VENV)/extra-test
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: $(VENV)/extra-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict vhuman imitation
	$(BIN)/lint-imports

manual: $(VENV)/extra-manual
	$(BIN)/mkdocs build

add-on:
	mkdir -p out && cd blender && $(PYTHON) -m zipfile -c ../out/vhuman-blender.zip vhuman_blender

test-blender: $(VENV)/extra-test $(VENV)/extra-blender
	$(BIN)/python -m pytest -k blender

benchmark: $(VENV)/extra-benchmark
	$(BIN)/python benchmarks/speed.py

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/extra-%: $(VENV)/installed
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	touch $@
