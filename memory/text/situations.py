"""Which notes a request needs though it shares no words with them: "what shall I cook?" needs "vegetarian".

A situation is a kind of note together with the requests that call for it, such as diet, car or writing style.
`training/recall.py` fits the weights, which hold only for the built-in embedding model.
"""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.text.classifier import WEIGHTS
from memory.text.embedder import Vector

FILE = WEIGHTS / "recall.npz"
LIKELIEST = 8  # situations kept for a request; the rest add only noise
SHARED_WEIGHT = 0.5  # of a situation that request and note surely share, on the scale of a cosine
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

    def __len__(self) -> int:
        return len(self.numbers)

    def bearings(self, notes: Vector) -> Vector:
        """Situations × notes: the square root of each probability, which leaves a second situation some weight."""
        odds = self.note_probes @ notes.T
        odds += self.note_offsets[:, None]
        np.exp(np.minimum(odds, MAX_LOGIT, out=odds), out=odds)
        odds /= odds.sum(axis=0) + np.float32(np.exp(NO_SITUATION))
        return np.sqrt(odds, out=odds)

    def need(self, request: Vector) -> Need | None:
        """None for a request that is not in English, of which the embedder understands too little."""
        probed = self.request_probes.dot(request)
        probed += self.request_offsets
        if probed[-1] < 0:
            return None
        count = len(self)
        likeliest = probed[:count].argsort()[-LIKELIEST:]
        logits = probed[likeliest]
        weights = np.exp((logits - logits[-1]) / 2)
        weights *= SHARED_WEIGHT / float(weights.dot(weights)) ** 0.5
        return Need(probed[count:-1].dot(self.bridge) + request - self.usual_request, likeliest, weights)

    def named_need(self, request: Vector, named: dict[str, float]) -> Need | None:
        """The need of a request whose situations are known from its words, if any are."""
        if not named:
            return None
        numbers = np.array([self.numbers[name] for name in named])
        shares = np.array(list(named.values()), np.float32)
        shares /= np.linalg.norm(shares)
        return Need(request + (NAMED_PULL * shares).dot(self.note_probes[numbers]), numbers, SHARED_WEIGHT * shares)


@cache
def load() -> Situations:
    with np.load(FILE) as stored:
        arrays = {key: np.ascontiguousarray(stored[key], np.float32) for key in stored.files if key != "names"}
        return Situations({name: number for number, name in enumerate(stored["names"].tolist())}, **arrays)
