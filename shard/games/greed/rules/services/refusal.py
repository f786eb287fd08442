"""How a rule refuses a command. Unlike any other exception, it keeps what the rule has done."""


class Refusal(Exception):
    def __init__(self, outcome: int) -> None:
        self.outcome = outcome
