"""Recognises known errors in a log or a traceback."""
