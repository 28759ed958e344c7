"""Runs in OpenNMT-py's environment. It has no flag for bfloat16 on a CPU, so this wraps it.

python inside_peer.py PRECISION train FLAGS...
python inside_peer.py PRECISION reply FLAGS...     prints the seconds for all of -src, and for one
"""

import sys
import time
from functools import partial
from pathlib import Path
from statistics import median

import torch
from onmt.bin import train, translate
from onmt.inference_engine import InferenceEnginePY


def time_replies() -> None:
    parser = translate._get_parser()
    options = parser.parse_args()
    parser._get_all_transform_translate(options)
    engine = InferenceEnginePY(options)
    posts = Path(options.src).read_text(encoding="utf-8").splitlines()

    def seconds(some: list[str]) -> float:
        start = time.perf_counter()
        engine.infer_list(some)
        return time.perf_counter() - start

    one = median(seconds([post]) for post in posts[:50])
    print(seconds(posts), one)


if __name__ == "__main__":
    precision, task = sys.argv.pop(1), sys.argv.pop(1)
    autocast = partial(torch.autocast, "cpu", enabled=precision == "bfloat16")
    if task == "train":  # around the whole run, autocast would go on using the first weights
        torch.cuda.amp.autocast = lambda enabled: autocast()  # type: ignore[assignment, misc]
        train.main()
    else:
        with autocast():
            time_replies()
