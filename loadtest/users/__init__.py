"""The users of the locustfile, and the run that measures and judges them.

Importing locust patches the whole process for gevent, so only the modules named `locust_*` do that. The rest
is plain blocking code, which yields to other users under locust and works in a thread without it.
"""
