"""Learning a kept column from the text: `classify` and `predict`."""
