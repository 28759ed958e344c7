"""Taking @names, links and phone numbers out of lower-case, NFKC-normalised text."""

import re

_MENTION = re.compile(
    r"""
    (?<![a-z\d._%+-]) [a-z\d._%+-]{1,64} \ ?@\ ? (?:[a-z\d-]\ ?){1,63}        # an e-mail address
        (?: \.\ ?[a-z\d-]{2,63} | \.(?:\ [a-z](?![a-z])){2,3}\ ? )+
  | (?P<face> @[_.-]+@ )
  | (?P<lead> /\ ?/\ ? | 回\ ?[复覆復]\ {0,3} )? (?<!@)@+ (?P<name>
        [\w-]+                                            # raw: to the end of the word
        # In spaced text the name is in pieces, and what follows must show where it ends.
      | \ (?:[\w-]\ ?){1,20} (?=[:@)]|\s\s|(?<=\ )\s)     # a colon, a bracket or a wider gap
      | (?:\ [\w-](?![\w-]))+                             # single characters, up to punctuation
      | \ [\w-]+                                          # or else the first word
    ) (?P<colon> \ ?: )?
    """,
    re.VERBOSE,
)
_LATIN_NAME = re.compile(r"[\w-]{3,}", re.ASCII)
_OF_A_SENTENCE = re.compile("[我你他她了吗呢吧啊很太就都还]")
_SHORT_NAME, _USUAL_NAME, _LONGEST_NAME = 3, 8, 15  # Chinese characters; the last is Weibo's limit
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
    (?<!\d) (?: \+\d{1,3}[-.\ ]? | 86[-.\ ]? )?
    (?: 1[3-9]\d [-.\ ]? \d{4} [-.\ ]? \d{4}                      # mobile
      | (?: \(0\d{2,3}\) | 0\d{2,3}[-\ ]? ) \d{3,4} [-\ ]? \d{4}   # landline
      | [48]00 [-.\ ]? \d{3} [-.\ ]? \d{4}                        # service line
      | \d{3} [-.] \d{3} [-.] \d{4}
    ) (?!\d)
    """,
    re.VERBOSE,
)
_LONG_NUMBER = re.compile(
    r"(?P<before>[¥$€£]|\d\.)? (?P<digits>\d(?:\ ?\d){6,})"
    r"(?P<unit>[元块万亿円米]|[美欧日韩港]元|rmb)?",
    re.VERBOSE,
)
_NO_CONTACT = re.compile(r"\d{1,3}|\d\d00|\d+000|(19|20)\d\d((0\d|1[012])[0-3]\d)?")


def without_mentions(text: str) -> str:
    """Call this while the text still has its spaces, since they end a name."""
    return _MENTION.sub(_rest_of, text) if "@" in text else text


def _rest_of(mention: re.Match[str]) -> str:
    """Where nothing ends a name and it runs on like a sentence, the message is worth more."""
    if mention["face"]:
        return mention[0]
    name = (mention["name"] or "").replace(" ", "")
    after = mention.string[mention.end() : mention.end() + 1]
    length = sum(not character.isascii() for character in name)
    raw = " " not in mention[0]
    ended = mention["colon"] or after in ("@", ")", "/") or (after == " " and raw)
    alone = length > _USUAL_NAME and len(mention.string) - len(mention[0]) <= _SHORT_NAME
    sentence = alone or (length > _SHORT_NAME and _OF_A_SENTENCE.search(name))
    if length <= _LONGEST_NAME and (ended or not sentence):
        return " "
    latin = _LATIN_NAME.match(name)
    return " " + name[latin.end() if latin else 0 :] + (mention["colon"] or "")


def without_contacts(text: str) -> str:
    """Call this once the needless spaces are gone, since they break up links and numbers."""
    return _LONG_NUMBER.sub(_unless_a_contact, _PHONE.sub("", _LINK.sub("", text)))


def _unless_a_contact(number: re.Match[str]) -> str:
    """Local and QQ numbers have no fixed shape. Prices, dates, years and 23333333 have."""
    groups = number["digits"].split()
    plain = all(len(set(group)) <= 2 or _NO_CONTACT.fullmatch(group) for group in groups)
    return number[0] if plain or number["before"] or number["unit"] else ""
