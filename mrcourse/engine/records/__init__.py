"""This package models a MapReduce system on one machine, and is meant to be read.

Read it in this order:

    job.py        what you write: a mapper, a reducer, and perhaps a combiner and a partitioner
    tasks.py      what one map task and one reduce task do with them
    calls.py      how they are called, and why what they return is copied
    stream.py, counters.py   values one at a time, and counters of your own
    schedule.py   what a cluster may vary: order, combiner passes and faults
    attempts.py   how a task is tried again, and which attempt counts
    driver.py     the map phase, the shuffle and the reduce phase
    rounds.py     the same job again and again, until its counters say to stop
    log.py, trace.py   what is noted on the way
"""
