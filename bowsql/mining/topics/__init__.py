"""Topics: each document as a mixture of word lists."""
