"""emoreply train"""

from collections.abc import Sequence
from dataclasses import replace

from corpora.errors import InputError
from emoreply import bundled
from emoreply.commands.flags import parse
from emoreply.pipelines.options import GeneratorOptions
from emoreply.pipelines.runs import refuse_changes
from gen.settings import (
    ADJUSTABLE,
    BERT_TRAINING,
    DEFAULT_TRAINING,
    FOR_BERT_ALONE,
    FOR_GRU_ALONE,
    PRESETS,
)
from runtime.console import say
from runtime.settings import TrainingSettings

QUICK_START = TrainingSettings(max_steps=300, eval_every=50, batch_size=32, learning_rate=5e-4)


def main(flags: Sequence[str]) -> None:
    # The first parse finds where the defaults come from, and the second lays the flags on them.
    given = parse(GeneratorOptions, flags, "train")
    defaults = _defaults(given)
    options = parse(GeneratorOptions, flags, "train", defaults=defaults)
    if options.init and not options.resume:
        refuse_changes(defaults.model, options.model, f"the {options.init} model", ADJUSTABLE)
    if options.model.pretrained:
        options.refuse_unused(("vectors", *FOR_GRU_ALONE), "a pretrained generator", defaults)
    else:
        options.refuse_unused(FOR_BERT_ALONE, "a GRU generator", defaults)
    if options.vectors and options.init:
        raise InputError("--vectors is for a new model; name --data, without --init")
    options.check()

    quick_start = not given.data and not given.resume
    if quick_start:
        origin = f"the {options.init} model" if options.init else "new weights"
        say(f"Quick start: training from {origin} on the model-written starter corpus.")
    from emoreply.pipelines.train_generator import train_generator

    folder = train_generator(options)
    say(f"Talk to it:  emoreply chat --model {folder}")
    if quick_start:
        say("Train on real Weibo pairs:  python train.py --data weibo   (or --data YOUR_FILE)")


def _defaults(given: GeneratorOptions) -> GeneratorOptions:
    if given.resume:
        recorded = given.recorded()
        return replace(recorded, model=PRESETS[given.preset]) if given.preset else recorded
    if given.preset and given.init:
        raise InputError("--init brings its own settings; leave out --preset")
    preset = given.preset or ("bert" if given.model.pretrained and not given.init else None)
    init = given.init or (None if given.data or preset else bundled.NAME)
    model = PRESETS[preset or "default"]
    if init:
        from gen.generator import Generator

        stored = Generator.stored_settings(bundled.generator(init))
        model = replace(stored, replies_per_post=model.replies_per_post)  # which was about its data
    if not given.data:
        return GeneratorOptions(data=("starter",), init=init, model=model, training=QUICK_START)
    training = BERT_TRAINING if model.pretrained else DEFAULT_TRAINING
    return GeneratorOptions(init=init, model=model, training=training)
