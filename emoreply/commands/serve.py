"""emoreply serve"""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from corpora.errors import InputError, missing_extra
from emoreply import bundled
from emoreply.commands.flags import parse
from emoreply.conversation.guard.settings import GUARDED, GuardSettings
from runtime.console import say
from runtime.settings import DeviceName, check_range

_LOOPBACK = ["127.0.0.1", "localhost", "[::1]"]
_THREADS = 8


@dataclass(frozen=True)
class Options:
    """Serve a page to try a model on, and JSON calls for replies and verdicts."""

    model: str = bundled.NAME
    """`bundled`, `large`, a generator's folder, or a baseline: `fixed` or `retrieval:CORPUS`."""
    judge: str = bundled.NAME
    """A classifier's folder."""
    port: int = 8000
    """0 takes any that is free."""
    host: str = "127.0.0.1"
    """The address to listen on. With 0.0.0.0, anyone who can reach this machine can call it."""
    device: DeviceName = "auto"
    """`auto` is CUDA when present."""
    guarding: GuardSettings = GUARDED

    def __post_init__(self) -> None:
        check_range(self, "port", least=0, below=2**16)


def main(flags: Sequence[str]) -> None:
    options = parse(Options, flags, "serve")
    with missing_extra("serve", "serving"):
        from waitress.server import create_server

        from emoreply.web.app import LARGEST_REQUEST, create_app
    from emoreply.bot import Bot
    from emoreply.judge import Judge

    app = create_app(
        Bot.load(options.model, device=options.device, **vars(options.guarding)),
        Judge.load(options.judge, device=options.device),
        Path(options.model).name,
        hosts=_LOOPBACK if options.host in (*_LOOPBACK, "::1") else None,
    )
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # waiting is as it should be
    try:
        server = create_server(
            app,
            host=options.host.replace("localhost", "127.0.0.1"),
            port=options.port,
            threads=_THREADS,
            max_request_body_size=2 * LARGEST_REQUEST,  # below that, the app explains in JSON
        )
    except (OSError, ValueError) as error:
        raise InputError(f"cannot listen there ({error}); give another --port or --host") from None
    port = getattr(server, "effective_port", options.port)
    say(f"Model: {options.model}. Open http://{options.host}:{port}/ and stop with Ctrl-C.")
    with suppress(KeyboardInterrupt):
        server.run()
