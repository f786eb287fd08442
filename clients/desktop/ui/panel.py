"""What every panel can do."""

from clients.desktop.render.canvas import Canvas
from clients.desktop.scene.frame import Frame


class Panel:
    dims = False
    """Whether it darkens what is behind it."""

    def is_typing(self) -> bool:
        """Whether keys type instead of acting as controls."""
        return False

    def is_open(self) -> bool:
        """False once what it shows has gone."""
        return True

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def render(self, canvas: Canvas, size: tuple[int, int]) -> None:
        """Draw it as the whole of a frame."""
        canvas.begin(*size)
        self.draw(canvas)
        canvas.finish()

    def press(self, control: str) -> None:
        raise NotImplementedError

    def mark(self, frame: Frame) -> None:
        """Add marks to the ground."""

    def type(self, text: str) -> None:
        """The text may also be `form.BACKSPACE` or `form.CLEAR`."""

    def capture(self, key: str) -> bool:
        """True if it took this key before the key could become a control."""
        return False
