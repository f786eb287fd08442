"""The settings in holdings.toml."""

from pydantic import Field

from shard.games.greed.content.schema.fields import Model


class Holdings(Model):
    day_s: int = Field(ge=10, le=1_000_000)
    """Every other time here is counted in these days, so one number speeds all of them up."""
    season_days: int = Field(ge=1, le=365)

    def season_end_s(self, now_s: int) -> int:
        """Seasons follow each other from a Monday at 0:00 UTC."""
        monday_s, length_s = 4 * 86_400, self.season_days * self.day_s
        return now_s + length_s - (now_s - monday_s) % length_s
