"""The desktop client. It shows what the SDK sees and sends what the player asks; the rules are elsewhere.

`controls` looks a key up in `bindings` and gives it to `screen`, and `game` predicts the step and calls
the SDK. In each frame `app` updates `screen`, `scene` follows the SDK's view, and `render` draws it.

Its modules are private: docs/compatibility.md says what is public.
"""
