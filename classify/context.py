"""What a context model does, and the one that does nothing. Shapes: N utterances, H width."""

from torch import Tensor, nn


class Context(nn.Module):
    """Reads each utterance in the light of its dialogue. This base class reads it alone."""

    def forward(self, utterances: Tensor, turns: Tensor) -> Tensor:
        """[N, H] to [N, H]. Dialogues lie end to end, and `turns` [N] counts from 0 within each."""
        return utterances

    def step(self, utterance: Tensor, past: Tensor) -> tuple[Tensor, Tensor]:
        """The same for one new turn [1, H], and the `past` for the next. It starts as [0, H]."""
        return utterance, past

    @property
    def streams(self) -> bool:
        """False if a turn's reading depends on later turns."""
        return True
