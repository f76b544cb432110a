"""Which notes a request needs though it shares no words with them: "what shall I cook?" needs "vegetarian".

A situation is a kind of note together with the requests that call for it, such as diet, car or writing style.
`training/recall.py` fits the weights, which hold only for the embedding model that they were fitted with.
"""

from dataclasses import dataclass
from functools import cache
from itertools import accumulate, chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from language import custom_models
from language.classifier import WEIGHTS
from language.embedder import Vector

FILE = WEIGHTS / "recall.npz"
SIGNATURE, SAME_MODEL = "Which model has made this vector?", 0.95  # a copy or an export of a model gives that cosine
LIKELIEST = 12  # situations kept for a request; the rest add only noise
SHARED_WEIGHT = 0.9  # of a situation that request and note surely share, on the scale of a cosine
NAMED_WEIGHT = 0.5  # the same, where only a listed word of another language names it
USUAL_TERMS = 6  # a longer text's words count for less each
NAMED_PULL = 0.01  # how far a named situation turns a request towards its notes; a probe is 30 long
NO_SITUATION = 9.0  # the logit below which a note is taken to be about something else
MAX_LOGIT = 80.0  # beyond this, the odds overflow


class Need(NamedTuple):
    """What a request asks of a note."""

    direction: Vector  # to multiply with the note's vector
    situations: NDArray[np.intp]
    weights: Vector  # to multiply with the note's bearing on those situations


@dataclass(frozen=True)
class Situations:
    numbers: dict[str, int]  # by name
    note_probes: Vector  # situations × dimensions
    note_offsets: Vector
    request_probes: Vector  # one for each situation, then one for each row of the bridge, then one for "is English"
    request_offsets: Vector
    bridge: Vector  # a low-rank map from what requests say to what their notes say
    usual_request: Vector  # taken from each request, so that a note near all requests gains nothing by it
    related: Vector  # situations × situations: a request about dinner needs the notes on allergies too
    term_rows: dict[str, int]  # from 1; row 0 is for no term
    note_terms: Vector  # terms × situations: logits for words that mean little to the embedder, such as "Xero"
    request_terms: Vector

    def __len__(self) -> int:
        return len(self.numbers)

    def bearings(self, notes: Vector, terms: list[list[str]]) -> Vector:
        """Situations × notes: the square root of each probability, which leaves a second situation some weight."""
        odds = self.note_probes @ notes.T
        odds += self.note_offsets[:, None]
        odds += self._logits(self.note_terms, terms).T
        np.exp(np.minimum(odds, MAX_LOGIT, out=odds), out=odds)
        odds /= odds.sum(axis=0) + np.float32(np.exp(NO_SITUATION))
        return np.sqrt(odds, out=odds)

    def need(self, request: Vector, terms: list[str]) -> Need | None:
        """None for a request that is not in English, if the embedder understands too little of that."""
        probed = self.request_probes.dot(request)
        probed += self.request_offsets
        if probed[-1] < 0:
            return None
        count = len(self)
        logits = probed[:count] + self._logits(self.request_terms, [terms])[0]
        weights = np.exp((logits - logits.max()) / 2).dot(self.related)
        likeliest = weights.argsort()[-LIKELIEST:]
        weights = weights[likeliest]
        weights *= SHARED_WEIGHT / float(weights.dot(weights)) ** 0.5
        return Need(probed[count:-1].dot(self.bridge) + request - self.usual_request, likeliest, weights)

    def named_need(self, request: Vector, named: dict[str, float]) -> Need | None:
        """The need of a request whose situations are known from its words, if any are."""
        if not named:
            return None
        numbers = np.array([self.numbers[name] for name in named])
        shares = np.array(list(named.values()), np.float32)
        shares /= np.linalg.norm(shares)
        return Need(request + (NAMED_PULL * shares).dot(self.note_probes[numbers]), numbers, NAMED_WEIGHT * shares)

    def _logits(self, table: Vector, texts: list[list[str]]) -> Vector:
        """Texts × situations."""
        rows = [[0, *filter(None, map(self.term_rows.get, terms))] for terms in texts]
        counts = list(map(len, rows))
        sums = np.add.reduceat(table.take(list(chain(*rows)), axis=0), [0, *accumulate(counts[:-1])])
        sums /= np.sqrt(np.maximum(np.array(counts) / (USUAL_TERMS + 1), 1))[:, None]
        return sums


def file_for(model: str) -> Path:
    return FILE.with_stem(f"recall-{Path(model).name}") if model else FILE


@cache
def load(model: str = "") -> Situations | None:
    """The weights for this embedding model, if there are any. It is known by a vector, whatever its name or folder."""
    if not model:
        return _read(FILE)
    signature = custom_models.embedding(model)(SIGNATURE)
    for path in sorted(WEIGHTS.glob("recall-*.npz")):
        with np.load(path) as stored:
            if len(stored["signature"]) == len(signature) and stored["signature"] @ signature > SAME_MODEL:
                return _read(path)
    return None


def _read(path: Path) -> Situations:
    with np.load(path) as stored:
        keys = set(stored.files) - {"names", "terms", "signature"}
        return Situations(
            numbers={name: number for number, name in enumerate(stored["names"].tolist())},
            term_rows={term: row for row, term in enumerate(stored["terms"].tolist(), 1)},
            **{key: np.ascontiguousarray(stored[key], np.float32) for key in keys},
        )
