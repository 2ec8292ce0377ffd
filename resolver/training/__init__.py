"""The trainers behind `precedent train` and the shipped weights. Only this package imports torch."""
