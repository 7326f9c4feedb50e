"""The parts of score_broken.py: the edits that it makes, and the compilers that judge them."""
