"""Holdings: the sites that players claim, garrison and raid. core_ext/greed/garrisons.pyx has their fights.

A holding's state is on its flag, and so is saved, recovered and moved with its land. Nothing runs for it
while nobody is near: `Flags.open` works out what has happened since, and its claim in the store wakes it
when it must go wild or report.
"""
