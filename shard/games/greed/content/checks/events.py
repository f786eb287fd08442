"""What must hold of rares, contracts and the great carrier."""

from collections.abc import Iterator

from protocol.greed.effects import BASE_EFFECTS, TURRET_EFFECTS
from shard.content_files import Problem
from shard.games.greed.content.schema import Content


def rare_problems(content: Content) -> Iterator[Problem]:
    for table, allowed in (("bases", BASE_EFFECTS), ("turrets", TURRET_EFFECTS)):
        rows, effects = getattr(content, table), {effect.name.lower(): effect for effect in allowed}
        for key, rare in ((key, row.rare) for key, row in rows.items() if row.rare):
            if rows[rare.of].rare:
                yield Problem(f"{table}.{key}.rare.of", f"{rare.of!r} is rare itself")
            for name, amount in rare.effects.items():
                where = f"{table}.{key}.rare.effects.{name}"
                if name not in effects:
                    yield Problem(where, f"{table} can have only {', '.join(effects)}")
                elif amount > effects[name].greatest:
                    yield Problem(where, f"should be at most {effects[name].greatest} (found {amount})")


def contract_problems(content: Content) -> Iterator[Problem]:
    if content.contracts and content.triggers[content.contracts.board].effect != "sign":
        yield Problem("contracts.board", f"{content.contracts.board!r} is no sign")


def carrier_problems(content: Content) -> Iterator[Problem]:
    if (carrier := content.carrier) is None:
        return
    if not content.bases[content.enemies[carrier.enemy].base].fixed:
        yield Problem("carrier.enemy", "needs a fixed base, or it could be lured off its road")
    elsewhere = {mark.enemy for site in content.sites.values() for _, _, mark in site.cells(content.marks)}
    elsewhere |= {key for key, enemy in content.enemies.items() if enemy.weight}
    if carrier.enemy in elsewhere:
        yield Problem("carrier.enemy", f"the land places {carrier.enemy!r} too, and there may be only one")
    for index, key in enumerate(carrier.army):
        if key in elsewhere or key == carrier.enemy:
            yield Problem(
                f"carrier.army.{index}", f"{key!r} is found elsewhere, and would leave with this army"
            )
