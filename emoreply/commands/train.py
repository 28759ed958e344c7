"""emoreply train"""

from collections.abc import Sequence
from dataclasses import replace

from corpora.errors import InputError
from emoreply import bundled
from emoreply.commands.flags import parse
from emoreply.pipelines.options import GeneratorOptions
from emoreply.pipelines.runs import refuse_changes
from gen.settings import ADJUSTABLE, PRESETS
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
    defaults = GeneratorOptions(model=PRESETS[given.preset or "default"], init=given.init)
    if not given.data:
        init = None if given.preset else given.init or bundled.NAME
        defaults = replace(defaults, data=("starter",), init=init, training=QUICK_START)
    if defaults.init:
        from gen.generator import Generator

        settings = Generator.stored_settings(bundled.resolve(defaults.init, bundled.GENERATOR))
        usual = defaults.model.replies_per_post  # which was about the other model's data
        return replace(defaults, model=replace(settings, replies_per_post=usual))
    return defaults
