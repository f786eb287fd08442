"""The pages of parties and clans, and chat, on a simulated world."""

import pytest

from clients.python_bot import Rank, notices
from tests.support.simulated_desktop import SimulatedDesktop


@pytest.fixture
def world(town):
    return town("A.B")


async def test_an_invitation_is_copied_and_entered_and_the_leader_removes_the_friend(world):
    host, friend = SimulatedDesktop(world, "A"), SimulatedDesktop(world, "B")
    await host.press("P")
    await host.choose("Make an invitation")
    await host.until(lambda: host.panel == "InvitationPanel")
    await host.choose("Copy a command")
    code = host.view.invitation_code.code
    assert host.clipboard == [f"tessera-play tcp://world.test:7777 --invitation {code}"]
    await host.choose("Make an invitation")
    await host.until(lambda: host.panel == "InvitationPanel")
    await host.choose("Copy a link")
    link = host.clipboard[-1]
    assert link == f"http://world.test:7778/greed#invite={host.view.invitation_code.code}"

    await friend.press("P")
    await friend.choose("Enter an invitation")
    await friend.type(link)
    await host.until(lambda: "player-B" in host.view.party)
    await friend.choose("player-A")
    assert "Remove from the party" not in [row.label for row in friend.page.rows()]
    await host.choose("player-B")
    await host.choose("Remove from the party")
    await friend.until(lambda: "player-A" not in friend.view.party)


async def test_a_clan_is_founded_joined_ranked_told_and_left(world):
    leader, member = SimulatedDesktop(world, "A"), SimulatedDesktop(world, "B")
    await leader.press("C", "ENTER")
    await leader.type("Rust Belt")
    await leader.type("RST")
    await leader.until(lambda: leader.panel == "Clan")
    await leader.choose("Invite by name")
    await leader.type("player-B")
    await member.until(lambda: "invites you to Rust Belt. Press C" in member.log)
    await member.press("C")
    await member.choose("Join Rust Belt")
    await leader.until(lambda: len(leader.view.clan.members) == 2)
    assert not [row for row in member.page.rows() if "Invite" in row.label]

    await leader.choose("player-B")
    await leader.choose("Make an officer")
    await member.until(lambda: notices.ClanMember("player-B", Rank.OFFICER, True) in member.view.clan.members)
    for line, heard in (("/c rally", "[clan] player-A: rally"), ("/all hi", "[world] player-A [RST]: hi")):
        await leader.press("ESCAPE" if leader.panel else "SPACE", "T")
        await leader.type(line)
        await member.until(lambda heard=heard: heard in member.log)

    await member.choose("Leave the clan")
    await member.choose("Leave it")
    await leader.until(lambda: len(leader.view.clan.members) == 1)
