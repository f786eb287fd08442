"""The panels. Each is drawn afresh from the view in every frame, so none can go stale."""
