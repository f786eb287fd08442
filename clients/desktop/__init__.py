"""The desktop client. It shows what the SDK sees and sends what the player asks; the rules are elsewhere.

Its modules are private: docs/compatibility.md says what is public.
"""
