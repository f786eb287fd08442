"""A season's figures. Points are the store's, and raids are counted from the reports that holders got."""

from collections import Counter
from statistics import mean

from loadtest.bench.options import Results
from loadtest.playtest.season_players import HABITS, Player
from store.world.seasons import Standings

RICH_CREDITS = 10_000
# A rich player has run short once it logs out with less than this share of what it began with.
SHORT_SHARE = 0.1


def summarise(players: list[Player], standings: Standings | None, day_s: int) -> Results:
    reports = [report for player in players for report in player.reports.values()]
    kinds = Counter(report.kind for report in reports)
    raids = kinds["repelled"] + kinds["looted"] + kinds["captured"]
    points = {row.name: row.score // day_s for row in standings.accounts} if standings else {}
    rich = [player for player in players if player.purses and player.purses[0] >= RICH_CREDITS]
    return {
        "captures": kinds["captured"],
        "unopposed_captures": sum(report.kind == "captured" and not report.fallen for report in reports),
        "raids": raids,
        "failed_raid_share": round(kinds["repelled"] / max(1, raids), 3),
        "players_who_held": sum(player.has_held for player in players),
        "points": sum(points.values()),
        "top_share": round(max(points.values(), default=0) / max(1, sum(points.values())), 3),
        "points_by_habit": {
            habit.name: sum(points.get(each.name, 0) for each in players if each.habit is habit)
            for habit in HABITS
        },
        "points_by_clan": {row.name: row.score // day_s for row in standings.clans} if standings else {},
        "rich_players": len(rich),
        "rich_who_ran_short": sum(min(each.purses) < SHORT_SHARE * each.purses[0] for each in rich),
        "rich_credits_at_start": round(mean(each.purses[0] for each in rich)) if rich else 0,
        "rich_fewest_credits": round(mean(min(each.purses) for each in rich)) if rich else 0,
        "rich_credits_at_end": round(mean(each.purses[-1] for each in rich)) if rich else 0,
        "turns": sum(player.turns for player in players),
        "standings": [
            {
                "name": each.name,
                "habit": each.habit.name,
                "level": each.level,
                "points": points.get(each.name, 0),
                "credits_at_start": each.purses[0],
                "fewest_credits": min(each.purses),
                "credits_at_end": each.purses[-1],
            }
            for each in sorted(players, key=lambda each: -points.get(each.name, 0))
            if each.purses
        ],
    }
