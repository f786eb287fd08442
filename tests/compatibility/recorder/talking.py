"""The recorded exchanges. They start from the saved world, so their tokens and ids hold in a replay."""

from clients.python_bot import ClientCore, isles
from tests.compatibility.recorder.saving import DAY_S, PASSWORD, affordable_order
from tests.compatibility.recorder.stage import SEED, Client, Stage
from tests.compatibility.recordings import Step, shown_by


class Talk:
    def __init__(self, url, facts):
        self.stage = Stage(url, {"greed": "greed", "isles": "isles"})
        self.steps = []
        self._facts = facts
        self._numbers = {}
        self._shown = {}

    def record(self):
        self._accounts()
        self._greed()
        self._isles()
        return self.steps

    def _note(self, client, sender, data):
        before, now = self._shown.get(client, {}), shown_by(client.core) if sender == "server" else {}
        changes = {key: value for key, value in now.items() if value != before.get(key)}
        self._shown[client] = before | now
        self.steps.append(Step(self._numbers.setdefault(client, len(self._numbers)), sender, data, changes))

    def _connect(self, core):
        return Client(self.stage, core, on_bytes=self._note).join()

    def _log_in(self, kind, name):
        return self._connect(kind(token=self._facts["tokens"][name]))

    def _accounts(self):
        first = self._connect(ClientCore(name="Newt", tag="test", delivery="strict"))
        first.do(first.core.set_password("short"))
        first.do(first.core.set_password(PASSWORD))
        first.do(first.core.set_password(PASSWORD * 2, PASSWORD))
        second = self._connect(ClientCore(name="Newt", password=PASSWORD * 2))
        self.stage.run_until(lambda: first.core.ended)
        second.do(second.core.revoke_tokens())
        resuming = ClientCore(token=self._facts["tokens"]["Mo"])
        resuming._login = self._log_in(ClientCore, "Mo").core._login
        self._connect(resuming).quit()
        second.quit()
        for login in (
            {"name": "ADA"},
            {"name": "!"},
            {"token": "none"},
            {"name": "Bo", "password": PASSWORD},
        ):
            self._connect(ClientCore(**login))
        self._log_in(ClientCore, "Cy")

    def _greed(self):
        kim, lee = self._log_in(ClientCore, "Kim"), self._log_in(ClientCore, "Lee")

        def play(client, action, *arguments):
            client.do(getattr(client.core, action)(*arguments))

        play(lee, "move", "north")
        play(lee, "answer", 0)
        play(kim, "move", "north")
        play(kim, "buy", kim.view.shop, min(kim.view.shop.wares, key=lambda ware: ware.price).thing)
        things = kim.view.slots + kim.view.inventory
        tank, spare, third, *_ = (thing for thing in things if thing.base)
        kit, other_kit, *_ = (thing for thing in things if thing.item)
        play(kim, "sell", kim.view.shop, third)
        play(kim, "wait")
        play(kim, "inspect", tank)
        play(kim, "deploy", tank, *kim.place)
        play(kim, "use", kit)
        play(kim, "give", other_kit, tank)
        play(kim, "stow", tank)
        play(kim, "target", None)
        play(kim, "order_go", tank, *kim.place)
        play(kim, "disband", tank)
        play(kim, "swap_turrets", tank, spare)
        play(kim, "move_shots", tank, spare, 1)
        play(kim, "load", spare, tank)
        play(kim, "load", spare, kim.view.me)
        play(kim, "merge", tank, spare)

        play(kim, "trade", lee.view.me)
        play(lee, "trade", kim.view.me)
        play(kim, "offer", tank)
        play(lee, "offer_credits", 300)
        play(kim, "confirm_trade", kim.view.trade.revision)
        play(lee, "confirm_trade", lee.view.trade.revision)
        play(kim, "cancel_trade")

        play(kim, "invite", "Lee")
        play(lee, "join_party", "Kim")
        play(kim, "say", "Hello, wörld")
        play(kim, "tell_party", "Follow me")
        play(lee, "whisper", "Kim", "After you")
        play(lee, "ignore", "Cy")
        play(lee, "report", "Cy", "spam")
        play(lee, "ask_leaderboard")
        play(lee, "leave_party")
        # Out and back, so that things leave the view and return to it.
        for direction in ["south"] * 5 + ["north"] * 5:
            play(kim, "move", direction)
        lee.quit()
        # A silence for the keepalives, and an outage for a pause.
        self.stage.run(31_000)
        self.stage.database.restart(3000)
        self.stage.run(6000)
        kim.quit()

    def _isles(self):
        lee = self._log_in(isles.IslesCore, "Lee")
        race, other = (each.key for each in lee.view.catalog.races[:2])
        settings = isles.Settings(size="small", seed=SEED, turn_s=DAY_S)
        lee.ask(isles.Host(title="Lee's match", race=race, settings=settings))
        lee.ask(isles.Sit(race=other))
        lee.ask(isles.SetComputer(seat=1, race=race))
        lee.ask(isles.Start())
        order = affordable_order(lee.view)
        for request in (isles.Give, isles.Undo, isles.Give):
            lee.ask(request(turn=1, order=order))
        lee.ask(isles.Vote(turn_s=3600))
        lee.ask(isles.Say(text="Good luck."))
        lee.ask(isles.Ready(turn=1))
        lee.ask(isles.Resign())
        lee.ask(isles.Open(match=self._facts["matches"]["finished"]))
        lee.ask(isles.Open())
        lee.quit()
        muted = self._log_in(isles.IslesCore, "Mo")
        muted.ask(isles.Start())
        muted.quit()
