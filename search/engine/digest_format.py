"""Packs and unpacks a digest: a header, then passages, vectors, terms and hidden spans. A digest holds no text."""

import struct
from enum import IntFlag
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from language.embedder import Vector

VERSION = 1
HEADER = struct.Struct("<BHIII")  # version, dimensions, and how many passages, terms and spans

# A passage's vector times its scale has unit length. With a scale of zero it is found by its words alone.
PASSAGE = np.dtype([("start", "<u4"), ("end", "<u4"), ("scale", "<f4"), ("terms", "<u2"), ("flags", "<u2")])
TERM = np.dtype("<u4")
SPAN = np.dtype([("start", "<u4"), ("end", "<u4"), ("secret", "?")])  # a span that is not secret is sensitive


class PassageFlag(IntFlag):
    """A passage with sensitive sentences is stored twice, with and without them. Any other has both flags."""

    WITHOUT_SENSITIVE = 1
    WITH_SENSITIVE = 2
    ASKS = 4


class Passage(NamedTuple):
    start: int
    end: int
    flags: PassageFlag
    terms: list[int]
    vector: Vector | None


class UnpackedDigest(NamedTuple):
    """A digest's bytes, with the offsets at which its sections start."""

    blob: bytes
    dimensions: int
    vectors_at: int
    terms_at: int
    spans_at: int

    @property
    def passages(self) -> bytes:
        return self.blob[HEADER.size : self.vectors_at]

    @property
    def vectors(self) -> bytes:
        return self.blob[self.vectors_at : self.terms_at]

    @property
    def terms(self) -> bytes:
        return self.blob[self.terms_at : self.spans_at]

    @property
    def spans(self) -> bytes:
        return self.blob[self.spans_at :]


def pack(passages: list[Passage], spans: list[tuple[int, int, bool]]) -> bytes:
    dimensions = next((len(passage.vector) for passage in passages if passage.vector is not None), 0)
    table = np.zeros(len(passages), PASSAGE)
    vectors = np.zeros((len(passages), dimensions), np.int8)
    for row, passage in enumerate(passages):
        scale = 0.0
        if passage.vector is not None:
            vectors[row], scale = _quantize(passage.vector)
        table[row] = passage.start, passage.end, scale, len(passage.terms), passage.flags
    terms = np.array([term for passage in passages for term in passage.terms], TERM)
    header = HEADER.pack(VERSION, dimensions, len(passages), len(terms), len(spans))
    return header + table.tobytes() + vectors.tobytes() + terms.tobytes() + np.array(sorted(spans), SPAN).tobytes()


def unpack(blob: bytes) -> UnpackedDigest:
    if len(blob) < HEADER.size or blob[0] != VERSION:
        raise ValueError("The digest is in an unknown format.")
    _, dimensions, passage_count, term_count, span_count = HEADER.unpack_from(blob)
    vectors = HEADER.size + passage_count * PASSAGE.itemsize
    terms = vectors + passage_count * dimensions
    spans = terms + term_count * TERM.itemsize
    if spans + span_count * SPAN.itemsize != len(blob):
        raise ValueError("The digest has the wrong length.")
    return UnpackedDigest(blob, dimensions, vectors, terms, spans)


def _quantize(vector: Vector) -> tuple[NDArray, float]:
    peak = float(np.abs(vector).max())
    if not 0 < peak < np.inf:
        return np.zeros(len(vector)), 0.0
    rounded = np.rint(vector * (127 / peak))
    return rounded, 1 / float(np.linalg.norm(rounded))
