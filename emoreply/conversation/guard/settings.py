"""The flags that every replying command has for the guard."""

from dataclasses import dataclass

from corpora.errors import InputError


@dataclass(frozen=True, kw_only=True)
class GuardSettings:
    guard: bool = True
    """Fixed replies to self-harm, tragedy and hate. Turn it off only to compare raw systems."""
    help_reply: str | None = None
    """Your own reply to a post about self-harm, such as one with your country's crisis line."""

    def __post_init__(self) -> None:
        if self.help_reply is not None and not self.help_reply.strip():
            raise InputError("the help reply is blank; give its text, or leave it out")
        if self.help_reply and not self.guard:
            raise InputError("only the guard gives the help reply; keep the guard on")


GUARDED = GuardSettings()
UNGUARDED = GuardSettings(guard=False)
