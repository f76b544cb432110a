"""Fits the classifiers in `language/weights/` from the model-labelled examples beside this file."""
