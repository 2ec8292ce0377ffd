"""The trainers behind `precedent train` and the shipped weights. Only this package imports torch."""

import os

# Read when torch is imported. Its threads would wait by spinning, which stalls training on a busy machine.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
