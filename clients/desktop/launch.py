"""Starting the client, with each reason why it cannot start told in one line."""

import asyncio
import sys
from pathlib import Path

from clients.desktop.errors import ClientError
from clients.desktop.login import check_world, full_url, trust
from clients.desktop.preferences import DEFAULT_URL, Profile
from clients.desktop.window import open_window


def launch(
    url: str | None, name: str | None, screenshot: Path | None, certificate: Path | None, invitation: str = ""
) -> None:
    """Raises ClientError."""
    profile = Profile()
    at_once = name is not None or screenshot is not None
    # The join screen offers the last world, but a command that skips it always means the same.
    address = full_url(url or (DEFAULT_URL if at_once else profile.preferences.url))
    if certificate:
        if not address.startswith("tls:"):
            raise ClientError(f"--certificate needs an address that starts with tls://, not {address}")
        profile.preferences.certificate = str(certificate.absolute())
        trust(profile.preferences.certificate)
    message = ""
    try:
        check_world(address)
    except ClientError as error:
        if at_once or url:
            raise
        message = str(error)
    try:
        window = open_window()
    except ClientError as error:
        raise ClientError(f"{error}. Also, {message}" if message else str(error)) from error
    if message:
        print(message, file=sys.stderr)

    from clients.desktop.app import App
    from clients.desktop.ui.join import JoinScreen

    form = JoinScreen(profile.preferences.name if name is None else name, address, message, invitation)
    form.submitted = at_once
    try:
        asyncio.run(App(window, profile, screenshot).run(form))
    finally:
        window.close()
