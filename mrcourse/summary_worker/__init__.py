"""This package is the tuned map worker behind `summarize`. Start reading at partials.py.

It imports nothing else of the course, so that it can be sent to a cluster on its own and a
spawned process starts fast.
"""
