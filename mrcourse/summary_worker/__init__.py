"""This package is the tuned map worker behind `summarize`. Start reading at task.py.

Of the course it imports only what reads CSV rows, so that it can be sent to a cluster and a
spawned process starts fast.
"""
