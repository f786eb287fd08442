"""The users of the locustfile.

Importing locust patches the whole process for gevent, so only `locust_run` and the locustfile do that. The
rest is plain blocking code, which yields to other users under locust and works in a thread without it.
"""
