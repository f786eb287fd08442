"""The desktop client's way in and out, without its window."""

import asyncio
import contextlib
import shutil

import pytest

from clients.desktop.errors import ClientError
from clients.desktop.login import Login
from clients.desktop.preferences import Profile
from loadtest.verify.fault_proxy import FaultProxy
from tests.support.bots import new_name


async def test_a_client_that_dies_before_its_welcome_comes_back_as_that_guest(world, tmp_path):
    name, config, disk = new_name(), tmp_path / "config", tmp_path / "after-the-crash"
    async with FaultProxy(world.address) as proxy, contextlib.AsyncExitStack() as stack:
        trap, url = proxy.swallow_reply(), proxy.url("tcp")
        config.mkdir()
        joining = asyncio.create_task(Login(Profile(config), url, name).join(stack, "", None))
        await trap.answered.wait()
        shutil.copytree(config, disk)
        joining.cancel()
        await asyncio.gather(joining, return_exceptions=True)
        assert (await Login(Profile(disk), url, name).join(stack, "", 60)).name == name


async def test_a_refused_sign_up_leaves_no_token_and_signing_out_spares_another_worlds(world, tmp_path):
    name, profile = new_name(), Profile(tmp_path)
    profile.keep_token(world.url, name, "of a world that had this address")
    async with contextlib.AsyncExitStack() as stack:
        with pytest.raises(ClientError, match="letters"):
            await Login(profile, world.url, "!").join(stack, "", 60)
        login = Login(profile, world.url, name)
        await login.sign_out(await login.join(stack, "", 60))
    assert profile.names(world.url) == [name.lower()]
    assert profile.tokens(world.url, name) == ["of a world that had this address"]
