"""Fits the classifiers in `memory/text/weights/` from the model-labelled examples beside this file."""
