"""The line between trusted code, which judges, and a student's process, which only answers calls.

Requests go out as pickles. Replies come back as tagged JSON, so nothing that a student's process
sends is ever unpickled or run. Read it in this order:

    link.py, responder.py       the two ends of a call
    encoding.py, decoding.py    replies; arrays.py has NumPy's and pandas' part of both
    stand_ins.py, registry.py   what stands for a student's own objects, and how they are rebuilt
    proxy.py                    a student's object, as a plain `assert` sees it
    child.py, watchdog.py       a process, and the limits on its work
    isolation.py, sandbox.py    what such a process can reach
"""
