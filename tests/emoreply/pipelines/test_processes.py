"""Runs as real processes: killed, signalled, side by side, and under torchrun."""

import json
import multiprocessing
import os
import random
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
import torch
from filelock import FileLock
from safetensors import safe_open
from safetensors.torch import load_file

from corpora.records import Utterance
from emoreply.cli import main
from gen.generator import Generator
from runtime.folder import WEIGHTS
from runtime.training.trainer import CHECKPOINT
from runtime.weights import read_tensors

TINY = "--embedding-size 8 --hidden-size 8 --batch-size 15 --precision float32 --device cpu"
NOISY = f"train --data pairs {TINY} --samples 4 --eval-every 2 --patience 9999"


@pytest.fixture(autouse=True)
def data(run, write, toy_pairs):
    write("pairs", toy_pairs)
    turns = [
        [Utterance(p.post), Utterance(p.reply, p.emotion)][n % 2 :] for n, p in enumerate(toy_pairs)
    ]
    write("turns", [Utterance(u.text, u.emotion, str(n)) for n, d in enumerate(turns) for u in d])


def wait_for(happened, process_lives):
    deadline = time.monotonic() + 120
    while not happened():
        assert process_lives()
        assert time.monotonic() < deadline
        time.sleep(0.0002)


def test_two_runs_cannot_share_a_folder(run):
    assert run(f"{NOISY} --max-steps 2 --out run").status == 0
    before = Path("run", CHECKPOINT).read_bytes()
    with FileLock("run/.lock"):
        assert run("train --resume --out run --max-steps 4").refused("another run is using")
    assert Path("run", CHECKPOINT).read_bytes() == before


def test_a_run_that_died_before_its_first_checkpoint_starts_again(run):
    assert run(f"{NOISY} --max-steps 2 --out run").status == 0
    before = Path("run", WEIGHTS).read_bytes()
    for name in (WEIGHTS, CHECKPOINT):
        Path("run", name).unlink()
    assert run("train --resume --out run").status == 0
    assert Path("run", WEIGHTS).read_bytes() == before


@pytest.mark.slow
def test_fifty_kills_change_nothing():
    context, rng = multiprocessing.get_context("forkserver"), random.Random(0)
    context.set_forkserver_preload(["emoreply.pipelines.train_generator", "torch._dynamo"])

    def started(command):
        process = context.Process(target=main, args=[command.split()])
        process.start()
        return process

    def written():
        return Path("run", CHECKPOINT).exists() and Path("run", CHECKPOINT).stat().st_ino

    def saving():
        return any(Path("run").glob(".*.safetensors.*.part"))

    mid_save, flags = 0, f"{NOISY} --no-word-roles"
    for kill in range(50):
        before = written()
        process = started(
            "train --resume --out run" if kill else f"{flags} --max-steps 9999 --out run"
        )
        wait_for(lambda before=before: written() != before, process.is_alive)
        if kill % 2:
            wait_for(saving, process.is_alive)
        else:
            time.sleep(rng.uniform(0, 0.1))
        process.kill()
        process.join()
        mid_save += saving()
        assert load_file(Path("run", CHECKPOINT))
        assert not Path("run", WEIGHTS).exists() or Generator.load("run").emotions
    assert mid_save >= 10

    with safe_open(Path("run", CHECKPOINT), "pt") as checkpoint:
        end = json.loads(checkpoint.metadata()["position"])["step"] + 5
    for command in ("train --resume --out run", f"{flags} --out whole"):
        started(f"{command} --max-steps {end}").join()
    for name in (WEIGHTS, CHECKPOINT):
        (ours, metadata), whole = (read_tensors(Path(run, name)) for run in ("run", "whole"))
        torch.testing.assert_close(ours, whole[0], rtol=0, atol=0)
        assert metadata == whole[1]
    assert not saving()


@pytest.mark.slow
def test_sigterm_saves_first():
    command = [sys.executable, "-m", "emoreply", *NOISY.split(), "--max-steps=9999", "--out=run"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        wait_for(Path("run", WEIGHTS).exists, lambda: process.poll() is None)
        process.terminate()
        assert "Saved step" in process.communicate()[1]
    assert process.returncode == 128 + signal.SIGTERM


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "train --data pairs --preset babbling --min-count 1 --samples 4",
        "train-classifier --data turns --adversarial 0 --token-dropout 0",
    ],
)
def test_two_processes_match_one_on_the_same_batches_and_resume(run, command):
    def torchrun(flags):
        launch = "-m torch.distributed.run --nproc-per-node 2 --master-addr 127.0.0.1"
        with socket.create_server(("127.0.0.1", 0)) as free:
            launch += f" --master-port {free.getsockname()[1]}"
        arguments = [sys.executable, *f"{launch} -m -- emoreply {flags}".split()]
        return subprocess.run(arguments, check=True, stderr=subprocess.PIPE, text=True).stderr

    flags = f"{command} {TINY} --dropout 0 --eval-every 5"
    assert run(f"{flags} --max-steps 20 --out one").status == 0
    torchrun(f"{flags} --max-steps 8 --out two")
    said = torchrun(f"{command.split()[0]} --resume --max-steps 20 --out two")
    assert said.count("Stopped at step 20") == 1
    one, two = (load_file(Path(name, WEIGHTS)) for name in ("one", "two"))
    torch.testing.assert_close(two, one, rtol=0, atol=2e-4)


def test_a_closed_pipe_ends_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "emoreply", "data", "pairs", "--out", "-"]
    result = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (result.returncode, result.stderr) == (0, b"")
