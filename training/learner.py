"""Fits the classifiers that find frames and lasting facts, and scores the whole built-in learner.

The examples are model-written and model-labelled. `train-clauses*` rows are a label and one clause. Other rows are the
facts in a message, then the chat's turns, which end with that message. Facts are parted by ";", each being the words
that its note must hold; "-" is none.
"""

import datetime
import re
from collections.abc import Iterable, Iterator
from statistics import mean

from language.classifier import Classifier
from language.embedder import embed
from language.extraction import frames, judge
from language.extraction.candidates import NoteCandidate, candidates
from language.extraction.language import language_of
from language.extraction.proposals import propose
from language.extraction.speech import Turn, marked_speech
from language.sentences import sentences
from training import fitting

SAID_ON = datetime.date(2024, 3, 10)


def fit() -> None:
    texts, labels = zip(*dict(_frames()).items(), strict=True)
    inputs = [frames.features(text) for text in texts], [embed(text) for text in texts]
    fitting.save(frames.WEIGHTS, fitting.fit(*inputs, labels, strength=30, feature_scale=0.15, min_count=1))
    fitting.save(judge.WEIGHTS, _fitted(_labelled(fitting.read("learner", "train"))))


def scores() -> dict[str, float]:
    """On the test half: the share of notes that hold an expected fact, and the share of facts that got a note."""
    good, found = [], []
    for row in fitting.read("learner", "test"):
        facts, earlier, message = case(row)
        notes = [proposal.text for proposal in propose(message, SAID_ON, earlier)]
        good += [any(holds(note, fact) for fact in facts) for note in notes]
        found += [any(holds(note, fact) for note in notes) for fact in facts]
    return {"precision": mean(good), "recall": mean(found)}


def main() -> None:
    fit()
    print("learner, test:", ", ".join(f"{name} {score:.3f}" for name, score in scores().items()))


def _fitted(examples: Iterable[tuple[NoteCandidate, str]]) -> Classifier:
    found, labels = zip(*examples, strict=True)
    features = [judge.features(candidate) for candidate in found]
    vectors = [judge.vector(candidate) for candidate in found]
    return fitting.fit(features, vectors, labels, strength=8, feature_scale=0.25, min_count=1)


def _labelled(rows: Iterable[list[str]]) -> Iterator[tuple[NoteCandidate, str]]:
    for row in rows:
        if row[0] in (judge.DURABLE, judge.NOT_DURABLE):
            label, clause = row
            yield (
                next(candidates(marked_speech(clause)), NoteCandidate(clause, language_of(clause), "statement")),
                label,
            )
            continue
        facts, earlier, message = case(row)
        found = list(candidates(speech := marked_speech(message, earlier), earlier))
        # "I am a welder" in somebody's letter says nothing about such clauses.
        framed = frames.in_frames(sentences(speech), {candidate.sentence for candidate in found}, earlier)
        for candidate in (candidate for candidate in found if candidate.sentence not in framed):
            is_durable = any(holds(candidate.text, fact) for fact in facts)
            yield candidate, judge.DURABLE if is_durable else judge.NOT_DURABLE


def _frames() -> Iterator[tuple[str, str]]:
    """The sentences of a message that holds a fact and quotes nothing are plain. `examples/frames` has the rest."""
    for row in fitting.read("learner", "train"):
        if row[0] not in ("-", judge.NOT_DURABLE) and not re.search('["“`]|\\\\n', row[-1]):
            openers = (text for sentence in sentences(row[-1]) for text in frames.openers(sentence))
            yield from ((text, frames.SpeechFrame.PLAIN.value) for text in openers if language_of(text) == "en")
    yield from ((text, label) for label, text in fitting.read("frames", "train"))


def case(row: list[str]) -> tuple[list[list[str]], list[Turn], str]:
    facts = [fact.split() for fact in row[0].split(";") if fact != "-"]
    *before, message = (text.replace("\\n", "\n") for text in row[1:])
    return facts, [("assistant" if (len(before) - at) % 2 else "user", text) for at, text in enumerate(before)], message


def holds(note: str, fact: list[str]) -> bool:
    return all(word in note.lower() for word in fact)


if __name__ == "__main__":
    main()
