"""How good the replies and verdicts are: the figures in docs/."""
