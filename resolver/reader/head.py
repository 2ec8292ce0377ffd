"""Constants of the head that scores candidates, shared by training and inference."""

POINTER_WIDTH = 64
POINTER_SCALE = 1 / 32
OTHER_WORD_PRIOR = -4.0
