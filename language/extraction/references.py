"""Completes a clause that leans on an earlier one: "she is six", "that's all I use", "in every chat"."""

from language.extraction.language import UNSPACED, listed, rewrites

_LONGEST_PAIR = 300


def person_in(text: str, code: str) -> str:
    """The relative or pet that the clause names, if any."""
    for pattern, name in rewrites(code, "antecedent"):
        if found := pattern.search(text):
            return found.expand(name)
    return ""


def with_person(text: str, person: str, code: str) -> str:
    """The clause with an opening "she" or "he" replaced by whoever was last named."""
    pronoun = listed(code, "third_person").match(text)
    return person + text[pronoun.end() :] if pronoun and person else text


def completed(text: str, previous: str, code: str) -> str | None:
    """The clause with what it needs from the one before it, if it is of a form that needs something."""
    pair = f"{previous}\t{text}"
    if not previous or len(pair) > _LONGEST_PAIR:
        return None
    for pattern, whole in rewrites(code, "completed"):
        if found := pattern.fullmatch(pair):
            return found.expand(whole)
    return None


def joined(first: str, link: str, second: str, code: str) -> str:
    """Two clauses as one sentence."""
    if code in UNSPACED:
        return f"{first}{'，' if code == 'zh' else '。'}{second}"
    tie = listed(code, "tie").search(link)
    if listed(code, "plain_opening").match(second):
        second = second[0].lower() + second[1:]
    return f"{first}, {tie[0]} {second}" if tie else f"{first}; {second}"
