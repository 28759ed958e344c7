import errno
import signal
from dataclasses import replace
from itertools import count

import pytest
import torch
from safetensors.torch import load_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from corpora.errors import InputError
from corpora.splits import split_pairs
from gen.generator import Generator
from gen.settings import GeneratorSettings
from gen.tokenised import TokenisedPairs
from gen.training.generator_task import GeneratorTask
from gen.training.start import new_generator
from runtime.folder import WEIGHTS
from runtime.settings import TrainingSettings
from runtime.training.loop import Validation, fit
from runtime.training.monitor import TENSORBOARD
from runtime.training.trainer import CHECKPOINT

NOISY = GeneratorSettings(
    tokenizer="characters", embedding_size=8, hidden_size=8, emotion_size=4, samples=4, dropout=0.3
)


def untrained(settings, pairs):
    return new_generator(settings, TokenisedPairs.of(pairs, settings))


def task_for(pairs, costs=None):
    """With `costs`, the dev scores are those, and `task.seen` has the weights behind each."""
    torch.manual_seed(0)
    train, dev, _ = split_pairs(pairs)
    task = GeneratorTask(untrained(NOISY, train), train, dev)
    if costs:
        task.seen, remaining = [], iter(costs)

        def validate():
            task.seen.append({k: v.clone() for k, v in task.model.network.state_dict().items()})
            return Validation(next(remaining), {})

        task.validate = validate
    return task


def until(step, **changes):
    return TrainingSettings(max_steps=step, eval_every=5, batch_size=16, **changes)


def assert_identical(one, other):
    torch.testing.assert_close(one, other, rtol=0, atol=0)


@pytest.mark.parametrize(("stop", "end"), [(10, 20), (3, 20), (163, 170)])
def test_a_resumed_run_equals_an_uninterrupted_one(toy_pairs, tmp_path, stop, end):
    fit(task_for(toy_pairs), until(end, patience=99), tmp_path / "whole")
    fit(task_for(toy_pairs), until(stop, patience=99), tmp_path / "broken")
    fit(task_for(toy_pairs), until(end, patience=99), tmp_path / "broken")
    for name in (WEIGHTS, CHECKPOINT):
        assert_identical(*(load_file(tmp_path / run / name) for run in ("whole", "broken")))


def test_the_seed_decides_the_run(toy_pairs, tmp_path):
    for seed in (1, 2):
        fit(task_for(toy_pairs), until(5, seed=seed), tmp_path / str(seed))
    assert (tmp_path / "1" / WEIGHTS).read_bytes() != (tmp_path / "2" / WEIGHTS).read_bytes()


def test_while_dev_gets_worse_the_latest_advances_and_the_best_is_kept(toy_pairs, tmp_path):
    first = task_for(toy_pairs, [3, 1])
    fit(first, until(10), tmp_path)
    before = (tmp_path / CHECKPOINT).read_bytes()
    second = task_for(toy_pairs, [2, 4])
    fit(second, until(20), tmp_path)
    assert (tmp_path / CHECKPOINT).read_bytes() != before
    assert_identical(load_file(tmp_path / WEIGHTS), first.seen[1])
    assert_identical(dict(second.model.network.state_dict()), first.seen[1])


def test_training_stops_when_patience_runs_out(toy_pairs, tmp_path):
    task = task_for(toy_pairs, [2, 3, 1, 1, 5, 0])
    fit(task, until(100, patience=2), tmp_path)
    assert len(task.seen) == 5


def test_without_averaging_the_saved_weights_are_the_trained_ones(toy_pairs, tmp_path):
    def saved_and_trained(average_over):
        folder = tmp_path / str(average_over)
        fit(task_for(toy_pairs, [4, 3, 2, 1]), until(20, average_over=average_over), folder)
        trained = load_file(folder / CHECKPOINT)["network.output_bias"]
        return load_file(folder / WEIGHTS)["output_bias"], trained

    assert torch.equal(*saved_and_trained(1))
    assert not torch.equal(*saved_and_trained(100))


def test_a_changed_corpus_is_not_resumed(toy_pairs, tmp_path):
    fit(task_for(toy_pairs), until(5), tmp_path)
    changed = [replace(pair, reply=pair.reply + "猫") for pair in toy_pairs]
    with pytest.raises(InputError, match="data has changed"):
        fit(task_for(changed), until(10), tmp_path)


def test_a_score_that_is_not_a_number_leaves_the_last_good_model(toy_pairs, tmp_path):
    task = task_for(toy_pairs, [1, float("nan")])
    with pytest.raises(InputError, match="became nan"):
        fit(task, until(20), tmp_path)
    assert_identical(load_file(tmp_path / WEIGHTS), task.seen[0])


def test_tensorboard_gets_the_loss_the_perplexity_and_sample_replies(toy_pairs, tmp_path):
    fit(task_for(toy_pairs), until(20), tmp_path)
    log = EventAccumulator(str(tmp_path / TENSORBOARD)).Reload()
    assert [event.step for event in log.Scalars("train/loss")] == [20]
    assert [event.step for event in log.Scalars("dev/perplexity")] == [5, 10, 15, 20]
    samples = log.Tensors("dev/samples/text_summary")[-1].tensor_proto.string_val[0].decode()
    assert "[anger]" in samples


def on_step(task, step, action):
    loss, steps = task.loss, count(1)
    task.loss = lambda network, rows: (action if next(steps) == step else abs)(loss(network, rows))
    return task


def test_ctrl_c_saves_first_and_the_run_resumes_to_the_same_end(toy_pairs, tmp_path):
    def interrupt(loss):
        signal.raise_signal(signal.SIGINT)
        return loss

    fit(task_for(toy_pairs), until(12), tmp_path / "whole")
    with pytest.raises(KeyboardInterrupt):
        fit(on_step(task_for(toy_pairs), 3, interrupt), until(12), tmp_path / "broken")
    assert Generator.load(tmp_path / "broken").emotions
    fit(on_step(task_for(toy_pairs), 10, pytest.fail), until(12), tmp_path / "broken")
    assert_identical(*(load_file(tmp_path / run / CHECKPOINT) for run in ("whole", "broken")))


def test_a_loss_that_is_not_a_number_harms_no_checkpoint(toy_pairs, tmp_path):
    task = on_step(task_for(toy_pairs, [2, 1]), 10, lambda loss: loss * float("nan"))
    with pytest.raises(InputError, match="became nan"):
        fit(task, until(20), tmp_path)
    assert all(weight.isfinite().all() for weight in load_file(tmp_path / CHECKPOINT).values())
    assert_identical(load_file(tmp_path / WEIGHTS), task.seen[0])


def test_a_full_disk_leaves_the_last_good_model(toy_pairs, tmp_path, monkeypatch):
    def no_room(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    fit(task_for(toy_pairs), until(5), tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()}
    monkeypatch.setattr("os.fsync", no_room)
    with pytest.raises(InputError, match="no room for"):
        fit(task_for(toy_pairs), until(10), tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()} == before
