"""What every panel can do."""

from clients.desktop.render.canvas import Canvas
from clients.desktop.scene.frame import Frame
from clients.python_bot import notices
from clients.python_bot.navigation import Place


class Panel:
    dims = False
    """Whether it darkens what is behind it."""
    uses_land = False
    """Whether a click beside it is a click on a tile. Otherwise that closes it."""

    def is_typing(self) -> bool:
        """Whether keys type instead of acting as controls."""
        return False

    def is_open(self) -> bool:
        """False once what it shows has gone."""
        return True

    def on_notice(self, notice: notices.Notice) -> None:
        """For what the view does not keep."""

    def gives_way_to(self, control: str) -> bool:
        """Whether this control closes it, and acts in the world."""
        return False

    def framed(self) -> list[Place]:
        """The tiles that the camera must show."""
        return []

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def render(self, canvas: Canvas, size: tuple[int, int]) -> None:
        """Draw it as the whole of a frame."""
        canvas.begin(*size)
        self.draw(canvas)
        canvas.finish()

    def press(self, control: str) -> None:
        raise NotImplementedError

    def click(self, place: Place) -> None:
        self.press("confirm")

    def scroll(self, steps: int) -> None:
        self.press("up" if steps > 0 else "down")

    def zoom(self, steps: int) -> bool:
        """True if it has something of its own to zoom."""
        return False

    def mark(self, frame: Frame) -> None:
        """Add marks to the ground."""

    def type(self, text: str) -> None:
        """The text may also be `form.BACKSPACE` or `form.CLEAR`."""

    def capture(self, key: str) -> bool:
        """True if it took this key before the key could become a control."""
        return False
