"""Taking @names, links and phone numbers out of lower-case, NFKC-normalised text."""

import re

_MENTION = re.compile(
    r"""
    (?<![a-z\d._%+-]) [a-z\d._%+-]{1,64} \ ?@\ ? (?:[a-z\d-]\ ?){1,63}        # an e-mail address
        (?: \.\ ?[a-z\d-]{2,63} | \.(?:\ [a-z](?![a-z])){2,3}\ ? )+
  | (?: /\ ?/\ ? | 回\ ?[复覆復]\ {0,3} )? @ (?:
        [\w-]+                                            # raw: to the end of the word
        # In spaced text the name is in pieces, and what follows must show where it ends.
      | \ (?:[\w-]\ ?){1,20} (?=[:@)]|\s\s|(?<=\ )\s)     # a colon, a bracket or a wider gap
      | (?:\ [\w-](?![\w-]))+                             # single characters, up to punctuation
      | \ [\w-]+                                          # or else the first word
    ) (?:\ ?:)?
    """,
    re.VERBOSE,
)
_LINK = re.compile(
    r"""
    (?: 我在(?:这里)?: )?                                  # Weibo's lead-in to a map link
    (?: (?: https?:// | www\.(?=[a-z\d]) ) [\w./?=&%#:+~-]*
      | (?<![a-z\d.-]) (?:[a-z\d-]{1,63}\.){1,5} (?:com|cn|net|org) (?![a-z]) (?:/[\w./?=&%#-]*)?
      | (?<![a-z]) alink (?![a-z])                        # the STC corpus's stand-in for a link
    )
  | 我在(?:这里)?:$
    """,
    re.VERBOSE | re.ASCII,
)
_PHONE = re.compile(
    r"""
    (?<!\d) (?: \+\d{1,3}-? | 86-? )?
    (?: 1[3-9]\d -? \d{4} -? \d{4}                        # mobile
      | (?: \(0\d{2,3}\) | 0\d{2,3}-? ) \d{3,4} -? \d{4}  # landline
      | [48]00 -? \d{3} -? \d{4}                          # service line
      | \d{3} - \d{3} - \d{4}
    ) (?!\d)
    """,
    re.VERBOSE,
)
_LONG_NUMBER = re.compile(r"\d{7,}")


def without_mentions(text: str) -> str:
    """Call this while the text still has its spaces, since they end a name."""
    return _MENTION.sub(" ", text) if "@" in text else text


def without_contacts(text: str) -> str:
    """Call this once the spaces are gone, since they break up links and numbers."""
    text = _PHONE.sub("", _LINK.sub("", text))
    # Local and QQ numbers have no fixed shape. 23333333 and 10000000 have few distinct digits.
    return _LONG_NUMBER.sub(lambda number: number[0] if len(set(number[0])) <= 2 else "", text)
