"""Tells a message that leans on the one before it ("and for dinner?") from one that stands alone."""

import re

from language.words import STOP_WORDS, fold, is_unspaced, words

MAX_CHARACTERS = 80
MAX_CONTENT_WORDS = 4  # with more, a message says what it is about
MAX_UNSPACED_PAIRS = 12

_CARRIES_ON = re.compile(
    r"""\W*(?:
        (?:and|but|or|also|now|then|so|ok|okay|yes|yeah|yep|sure|no|nope|not|too|actually|only|just|even|maybe
        |(?:what|how)\ about|what\ if|go\ on|continue|keep\ going|are\ you\ sure|how\ (?:so|come)|such\ as|like\ what
        |for|in|on|at|with|without|under|over|from|by|near
        |und|aber|oder|ja|nein|ohne|y|pero|si|sin|et|mais|ou|oui|non|sans|e|mas|sim|sem|а|и|но|да|нет|без)\b(?![-'’])
        |(?:how|what|which)\ \w+\W*$
        |那|还有|再|换|じゃあ|では|それ|もっと|他に|그럼
    )""",
    re.VERBOSE,
)
_POINTS_BACK = re.compile(
    r"""\b(?:
        it|that|those|these|them|they|ones?|else|others?|another|again|instead|same|more|less|fewer|alternatives?
        |the\ (?:first|second|third|last)|examples?|elaborate
        |(?:cheap|short|long|simpl|easi|hard|quick|fast|slow|small|bigg|clos|light|healthi|funni|warm|friendli)er
        |noch|mehr|andere\w*|kurzer|billiger|eso|otr[oa]s?|mas|autres?|encore|moins|plus|ca|isso|outr[oa]s?|mais
        |это|еще|ещё|друг(?:ой|ое|ие|ую)|короче|дешевле|подробнее
    )\b|呢\W*$|一点\W*$""",
    re.VERBOSE,
)


def is_follow_up(text: str) -> bool:
    if len(text) > MAX_CHARACTERS:
        return False
    content = [word for word in words(text) if word not in STOP_WORDS]
    if not content:
        return True
    most = MAX_UNSPACED_PAIRS if is_unspaced(content[0]) else MAX_CONTENT_WORDS
    if len(content) > most:
        return False
    folded = fold(text)
    # In a message of the full length, "it" or "more" mostly belongs to what the message itself names.
    return bool(_CARRIES_ON.match(folded) or (len(content) < most and _POINTS_BACK.search(folded)))
