"""Passwords, tokens, limits and evictions, on simulated time."""

import pytest

from gateway.auth import hashing
from protocol.limits import MAX_PASSWORD_CHARACTERS
from shard.games.greed.plugin import PLUGIN
from store.accounts import deletion, logins, moderation
from store.accounts.moderation import Ban
from store.keys import KEY_PREFIX
from store.limits import MAX_TOKENS
from store.world import census
from tests.support.login_world import PASSWORD
from tests.support.simulated_world import GATEWAYS

HOME, AWAY = "192.0.2.1", "192.0.2.2"


def guests(world):
    return [int(each) for each in world.redis.zrange(f"{KEY_PREFIX}guests", 0, -1)]


def test_a_guest_adds_a_password_and_logs_in_elsewhere(login_world):
    world = login_world()
    first = world.enter(name="Ada")
    assert (first.client.is_guest, guests(world)) == (True, [1])
    assert "has no password" in world.refusal(name="Ada", password=PASSWORD).message
    assert "no account" in world.refusal(name="Eve", password=PASSWORD).message

    assert world.change(first, "set_password", "caf\u00e9 au lait").code == "done"
    second = world.enter(gateway=GATEWAYS[1], name="ADA", password="cafe\u0301 au\u00a0lait")

    assert (second.view.me.id, second.client.name, second.client.is_guest) == (first.view.me.id, "Ada", False)
    assert second.client.token != first.client.token
    assert world.ending(first).code == "replaced"
    assert not world.enter(token=first.client.token).client.is_guest
    assert guests(world) == []
    assert not any(b"lait" in request.argument for request, _ in world.requests)


def test_changing_a_password_needs_the_old_one(login_world):
    world = login_world()
    ada = world.member("Ada")
    longest = "\U0001f511" * MAX_PASSWORD_CHARACTERS
    attempts = [(longest,), (longest, "incorrect"), ("short", PASSWORD), ("two\nlines", PASSWORD)]
    codes = [world.change(ada, "set_password", *each).code for each in attempts]
    assert codes == ["wrong_password", "wrong_password", "unfit_password", "unfit_password"]
    with pytest.raises(ValueError, match="100 characters"):
        ada.client.set_password(longest + "!")

    assert world.change(ada, "set_password", longest, PASSWORD).code == "done"
    assert world.change(ada, "set_password", longest, longest).code == "done"
    assert world.refusal(name="Ada", password=PASSWORD).code == "wrong_password"
    world.enter(name="Ada", password=longest)


def test_a_password_that_is_reset_while_it_is_checked_lets_nobody_in(login_world):
    world = login_world()
    world.member("Ada")
    world.holds_hashes = True
    thief = world.dial(name="Ada", password=PASSWORD)
    world.run_until(lambda: world.held_hashes)
    world.call(moderation.reset_password(1, "another hash"))
    world.release_hashes()
    assert world.ending(thief).code == "wrong_password"


def test_revoking_spares_only_the_token_that_asks(login_world):
    world = login_world()
    old_token = world.member("Ada").client.token
    ada = world.enter(name="Ada", password=PASSWORD)
    assert world.change(ada, "revoke_tokens").code == "done"
    assert world.refusal(token=old_token).code == "bad_token"
    world.run(1500)
    assert world.is_playing(ada)


def test_the_token_that_went_unused_for_longest_makes_room(login_world):
    world = login_world()
    tokens = [world.member("Ada").client.token]
    for _ in range(MAX_TOKENS):
        world.timeline.skipped_s += 1
        if len(tokens) == MAX_TOKENS:
            world.enter(token=tokens[0])
        tokens.append(world.enter(name="Ada", password=PASSWORD).client.token)
    assert world.redis.hlen(f"{KEY_PREFIX}tokens") == MAX_TOKENS
    assert world.refusal(token=tokens[1]).code == "bad_token"
    world.enter(token=tokens[0])


def test_sign_ups_are_limited_by_address_over_all_gateways(login_world):
    world = login_world(signups_per_address_hour=2)
    ada = world.enter(HOME, GATEWAYS[0], name="Ada")
    assert world.refusal(HOME, name="Ada").code == "name_taken"
    world.enter(HOME, GATEWAYS[1], name="Bea")
    refusal = world.refusal(HOME, name="Cy")
    assert refusal.code == "rate_limited"
    assert "accounts have been created from your address; try again in" in refusal.message
    world.enter(HOME, token=ada.client.token)
    world.enter(AWAY, name="Di")
    world.enter(name="Exempt")
    world.end_windows()
    world.enter(HOME, name="Cy")


def test_a_world_can_be_closed_to_newcomers(login_world):
    assert (
        "takes no new accounts" in login_world(signups_per_address_hour=0).refusal(HOME, name="Ada").message
    )


def test_attempts_of_every_kind_count_against_the_address(login_world):
    world = login_world(logins_per_address_minute=3)
    token = world.member("Ada").client.token
    assert world.refusal(HOME, token="guess").code == "bad_token"
    assert world.refusal(HOME, name="Ada", password="a bad guess").code == "wrong_password"
    world.enter(HOME, name="Ada", password=PASSWORD)
    hashes_run = world.hashes_run
    for login in ({"token": token}, {"name": "Bea"}, {"name": "Ada", "password": PASSWORD}):
        assert world.refusal(HOME, GATEWAYS[1], **login).code == "rate_limited"
    assert world.hashes_run == hashes_run
    world.enter(AWAY, token=token)


def test_players_behind_one_address_all_resume(login_world):
    world = login_world(logins_per_address_minute=3)
    players = [world.enter(HOME, name=f"Bot {number}") for number in range(3)]

    def all_are_back():
        return all(player.client.attached for player in players)

    restarts = 0
    while not any(player.client.last_error for player in players):
        assert restarts < 20
        restarts += 1
        world.restart(GATEWAYS[0])
        world.run(50)
        world.run_until(lambda: all_are_back() or any(player.client.last_error for player in players))
    # Even resumes have a limit, but it passes.
    assert restarts == 11
    world.run(500)
    assert {(each.client.last_error.code, each.client.ended) for each in players} == {("rate_limited", None)}
    world.end_windows()
    world.run_until(all_are_back)


def test_wrong_passwords_are_limited_by_account_even_if_given_at_once(login_world):
    world = login_world(wrong_passwords_per_account_hour=3)
    ada = world.member("Ada")
    world.member("Bea")
    for _ in range(4):
        ada = world.enter(name="Ada", password=PASSWORD)
    guessers = [
        world.dial(f"192.0.2.{n}", GATEWAYS[n % 2], name="Ada", password=f"guess {n:04}") for n in range(8)
    ]
    world.run_until(lambda: all(each.client.last_error for each in guessers))
    assert (
        sorted(each.client.last_error.code for each in guessers)
        == ["rate_limited"] * 5 + ["wrong_password"] * 3
    )
    for each in guessers:
        each.process.kill()

    assert "wrong passwords" in world.refusal(name="Ada", password=PASSWORD).message
    world.enter(token=ada.client.token)
    world.enter(name="Bea", password=PASSWORD)
    world.end_windows()
    world.enter(name="Ada", password=PASSWORD)


def test_strangers_cannot_lock_an_owner_out_of_their_last_five_addresses(login_world):
    world = login_world(wrong_passwords_per_account_hour=1)
    token = world.member("Ada").client.token
    for number in (2, 1, 3, 4, 1, 5, 5, 6):
        world.enter(f"192.0.2.{number}", token=token)
    assert world.refusal(AWAY, name="Ada", password="a bad guess").code == "wrong_password"
    assert world.refusal(AWAY, name="Ada", password=PASSWORD).code == "rate_limited"
    for address in ("192.0.2.3", HOME):
        ada = world.enter(address, name="Ada", password=PASSWORD)
    assert world.change(ada, "set_password", PASSWORD, "a bad guess").code == "wrong_password"
    assert world.change(ada, "set_password", "something new", PASSWORD).code == "rate_limited"
    assert world.refusal(HOME, name="Ada", password=PASSWORD).code == "rate_limited"


def test_account_requests_are_limited(login_world):
    world = login_world()
    ada = world.enter(name="Ada")
    assert [world.change(ada, "revoke_tokens").code for _ in range(11)] == ["done"] * 10 + ["rate_limited"]
    assert world.change(ada, "set_password", PASSWORD).code == "rate_limited"
    assert world.is_playing(ada)


def test_a_burst_of_passwords_holds_up_no_play_and_costs_nothing_for_those_who_left(login_world, monkeypatch):
    monkeypatch.setattr(hashing, "MAX_QUEUED_HASHES", 20)
    world = login_world()
    world.member("Ada")
    world.holds_hashes, world.hashes_run = True, 0
    burst = []
    for number in range(25):
        burst.append(world.dial(name="Ada", password=PASSWORD if number % 2 else "a bad guess"))
        world.run(130)
    turned_away = [each.client.last_error and each.client.last_error.code for each in burst]
    assert turned_away == [None] * 21 + ["full"] * 4

    assert world.is_playing(world.enter(name="Bystander"))
    assert len(world.held_hashes) == 1

    bad, good = burst[10:12]
    for each in set(burst) - {bad, good}:
        each.process.kill()
    world.run(1000)
    world.release_hashes()
    world.run_until(lambda: good.client.attached)
    assert bad.client.ended.code == "wrong_password"
    assert world.hashes_run == 3  # With the one that had begun.
    assert world.redis.scard(f"{KEY_PREFIX}limit:passwords:1") == 1


def test_a_change_of_password_that_is_cut_off_before_it_is_saved_is_sent_again(login_world):
    world = login_world()
    ada = world.enter(name="Ada")
    world.holds_hashes = True
    change = ada.client.set_password(PASSWORD)
    ada.send()
    world.run_until(lambda: world.held_hashes)
    world.restart(GATEWAYS[0])
    world.held_hashes.clear()
    world.release_hashes()
    world.run_until(lambda: change.answer)
    assert change.answer.code == "done"
    world.enter(name="Ada", password=PASSWORD)


def test_a_request_that_only_shares_its_number_with_the_last_still_needs_the_old_password(login_world):
    world = login_world()
    ada = world.member("Ada")
    codes = []
    for old in (None, "incorrect", PASSWORD):
        ada.client._changes_asked = 0
        codes.append(world.change(ada, "set_password", "battery staple", old).code)
    assert codes == ["wrong_password", "wrong_password", "done"]
    world.enter(name="Ada", password="battery staple")


def test_an_eviction_ends_the_old_login_but_not_the_next(login_world):
    world = login_world()
    ada, bea = world.enter(name="Ada"), world.enter(name="Bea")
    world.call(logins.evict(1, "kicked", "out"))
    assert (world.ending(ada).code, str(ada.client.ended)) == ("kicked", "out")

    world.call(logins.evict(1, "kicked", "out"))
    back = world.enter(token=ada.client.token)
    world.run(2000)
    assert world.is_playing(back)
    assert (ada.connections, bea.connections, back.connections) == (1, 1, 1)


def test_an_eviction_reaches_a_client_between_connections(login_world):
    world = login_world()
    ada = world.enter(name="Ada")
    world.kill(GATEWAYS[0])
    world.call(logins.evict(1, "kicked", "out"))
    world.start(GATEWAYS[0])
    assert world.ending(ada).code == "kicked"


def test_an_eviction_is_noticed_though_the_stream_has_dropped_it(login_world):
    world = login_world()
    ada, _ = world.enter(name="Ada"), world.enter(name="Bea")
    for account in (1, 2):
        world.call(logins.evict(account, "kicked", "out"))
    world.redis.xtrim(f"{KEY_PREFIX}evictions", 1, approximate=False)
    assert world.ending(ada).code == "kicked"


def test_a_ban_holds_for_tokens_and_passwords_until_it_runs_out(login_world):
    world = login_world()
    ada = world.member("Ada")
    world.call(moderation.ban(1, Ban(ada.process.unix_s() + 3600, "spam")))
    assert world.ending(ada).code == "banned"
    for login in ({"token": ada.client.token}, {"name": "Ada", "password": PASSWORD}):
        assert world.refusal(**login).message == "this account is banned until 2027-01-15 09:00 UTC: spam"
    world.timeline.skipped_s += 3600
    world.enter(token=ada.client.token)


def test_an_account_with_a_look_alike_counts_once_and_is_deleted_whole(login_world):
    def count():
        return world.call(census.take_census(PLUGIN.name, 0)).accounts

    def is_erased():
        world.call(deletion.finish([PLUGIN.deletion_policy]))
        return not world.call(deletion.still_deleting([1]))

    world = login_world()
    player = world.enter(HOME, name="\u039d\u03bf\u03bd\u03b1", tag="swarm")
    world.change(player, "revoke_tokens")
    assert world.redis.smembers(f"{KEY_PREFIX}tagged:swarm") == {b"1"}
    assert (world.redis.hlen(f"{KEY_PREFIX}names"), count()) == (2, 1)

    world.call(deletion.start([1], [PLUGIN.deletion_policy]))
    assert world.ending(player).code == world.refusal(token=player.client.token).code == "deleted"
    assert guests(world) == []
    world.run_until(is_erased, 10_000, 200)

    kept = {key.decode().removeprefix(KEY_PREFIX) for key in world.redis.scan_iter()}
    kinds = ("account", "names", "tokens", "tagged", "guests", "limit:requests")
    assert [key for key in kept if key.startswith(kinds)] == []
    world.enter(name="Nova")
    assert count() == 1
