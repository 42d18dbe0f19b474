"""Which condition a question is about: the one that it names, or that its findings imply."""
