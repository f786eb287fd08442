"""What tests ask of a world whose pieces they know by name."""


class NamedPieces:
    """A subclass gives each piece's true fields as `world[name]`."""

    def at(self, name):
        piece = self[name]
        return piece.x, piece.y

    def hurt(self, name):
        piece = self[name]
        return piece.max_hp - piece.hp
