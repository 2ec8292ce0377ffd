"""The command line: argument handling and rendering only."""
