"""The Cython modules: the engine, GREED's hot rules and the gateway's relay."""
