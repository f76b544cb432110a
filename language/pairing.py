"""Matches new lines to the old lines that they reword."""

from collections import Counter, defaultdict

_CANDIDATES = 8
_VOTES = 1000  # for each new line, so that rewriting every line of a long file takes linear time
_FIRST_IDEOGRAPH = "\u2e80"


def pair(old: list[str], new: list[str], least: float) -> list[tuple[int, int]]:
    """Pair positions in `old` and `new`, most similar first. Each is used once. Similarity runs from 0 to 1."""
    if not old or not new:
        return []
    old_pieces = [_pieces(text) for text in old]
    holders = defaultdict(list)
    for position, pieces in enumerate(old_pieces):
        for piece in pieces:
            holders[piece].append(position)

    scored = []
    for after, pieces in enumerate(map(_pieces, new)):
        for before in _candidates([holders[piece] for piece in sorted(pieces) if piece in holders]):
            likeness = 2 * len(pieces & old_pieces[before]) / (len(pieces) + len(old_pieces[before]))
            if likeness >= least:
                scored.append((-likeness, abs(before - after), before, after))

    pairs: dict[int, int] = {}
    taken = set()
    for _, _, before, after in sorted(scored):
        if before not in pairs and after not in taken:
            pairs[before] = after
            taken.add(after)
    return list(pairs.items())


def _pieces(text: str) -> set[str]:
    """Return the trigrams, and single characters in scripts where one says as much as a word."""
    padded = f" {text[:1000].casefold()} "
    return {padded[at : at + 3] for at in range(len(padded) - 2)} | {c for c in padded if c >= _FIRST_IDEOGRAPH}


def _candidates(holders: list[list[int]]) -> list[int]:
    """Find the old lines that share most of a new line's rarest pieces."""
    votes: list[int] = []
    for positions in sorted(holders, key=len):
        votes += positions[:_VOTES]
        if len(votes) >= _VOTES:
            break
    return [position for position, _ in Counter(votes).most_common(_CANDIDATES)]
