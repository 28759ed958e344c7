"""The emotion in which to answer someone, given their mood."""

from collections import Counter
from collections.abc import Mapping, Sequence

from corpora.emotions import OTHER, find_emotion, usual_name
from corpora.errors import InputError
from corpora.transitions import Transitions

_HURTFUL = ("anger", "disgust", "happiness")  # to someone who is sad
_MAYBE_SAD = 0.15  # a probability; a missed sadness costs more than a needless kindness
_SURE = 0.5  # a probability; on dev data it halves the replies whose tone is the opposite of right
_MIRRORING = 3  # standard errors by which another emotion must beat sharing the mood


def suitable_emotion(
    transitions: Transitions,
    mood: Mapping[str, float],
    emotions: Sequence[str],
    in_context: Mapping[str, float] | None = None,
) -> str:
    """Of `emotions`, the one that the likeliest `mood` raises most above its usual share.

    The commonest would be the same after every mood. The mood `in_context` of the conversation
    only rules emotions out: a generator reads only the last post, and would be sad about 嗯.
    """
    counts, felt = transitions.counts, max(mood, key=mood.__getitem__)
    if mood[felt] < _SURE:
        felt = OTHER
    after = Counter(counts.get(find_emotion(felt, list(counts)) or felt))
    overall = sum(map(Counter, counts.values()), Counter[str]())
    mirrored = find_emotion(felt, emotions)

    def z_score(name: str) -> float:
        expected = after.total() * overall[name] / max(overall.total(), 1)
        bonus = _MIRRORING if name == mirrored else 0
        return (after[name] - expected) / max(expected, 1) ** 0.5 + bonus

    allowed = _allowed(in_context or {}, _allowed(mood, emotions))
    other_first = sorted(allowed, key=lambda name: usual_name(name) != OTHER)
    return max(other_first, key=z_score)


def _allowed(mood: Mapping[str, float], emotions: Sequence[str]) -> Sequence[str]:
    gentle = [name for name in emotions if usual_name(name) not in _HURTFUL]
    if not gentle:
        raise InputError(f"this model could hurt a sad user with {', '.join(emotions)}; name one")
    sadness = sum(p for name, p in mood.items() if usual_name(name) == "sadness")
    if sadness < _MAYBE_SAD:
        return emotions
    return [name for name in gentle if usual_name(name) != "like"] or gentle  # praise can jar too
