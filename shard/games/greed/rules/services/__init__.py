"""What rules work with. These decide nothing about the game, and import no rule."""
