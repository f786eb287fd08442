"""Thin wrappers over the OpenGL objects that the renderer needs."""

import ctypes
import struct
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pyglet import gl
from pyglet.graphics.shader import Shader, ShaderProgram

from clients.desktop.art.shapes import Floats, Pixels
from clients.desktop.limits import MAX_QUADS


def program(vertex: str, fragment: str) -> ShaderProgram:
    header = "#version 330 core\n"
    return ShaderProgram(Shader(header + vertex, "vertex"), Shader(header + fragment, "fragment"))


def packed(numbers: list[float]) -> Floats:
    """Three times as fast as numpy's own conversion."""
    return np.frombuffer(struct.pack(f"{len(numbers)}f", *numbers), np.float32)


def _generate(function: Any) -> int:
    name = gl.GLuint()
    function(1, ctypes.byref(name))
    return name.value


class Buffer:
    def __init__(self, target: int = gl.GL_ARRAY_BUFFER) -> None:
        self._target = target
        self._name = _generate(gl.glGenBuffers)

    def fill(self, data: NDArray[Any]) -> None:
        gl.glBindBuffer(self._target, self._name)
        gl.glBufferData(self._target, data.nbytes, data.ctypes.data, gl.GL_DYNAMIC_DRAW)

    def feed(self, first_location: int, sizes: Sequence[int], first_row: int = 0) -> None:
        """Feed the shader's inputs from rows of floats."""
        gl.glBindBuffer(self._target, self._name)
        stride = 4 * sum(sizes)
        offset = first_row * stride
        for location, size in enumerate(sizes, first_location):
            gl.glVertexAttribPointer(location, size, gl.GL_FLOAT, False, stride, offset)
            offset += 4 * size


class Quads:
    """Vertices that are drawn four at a time."""

    def __init__(self, sizes: Sequence[int], instance_inputs: int = 0) -> None:
        self._array = _generate(gl.glGenVertexArrays)
        self.bind()
        corners = 4 * np.arange(MAX_QUADS)[:, None] + (0, 1, 2, 0, 2, 3)
        Buffer(gl.GL_ELEMENT_ARRAY_BUFFER).fill(corners.astype(np.uint32))
        self.vertices = Buffer()
        self.vertices.feed(0, sizes)
        for location in range(len(sizes) + instance_inputs):
            gl.glEnableVertexAttribArray(location)
            gl.glVertexAttribDivisor(location, int(location >= len(sizes)))

    def bind(self) -> None:
        gl.glBindVertexArray(self._array)

    def draw(self, first: int, count: int, instances: int = 1) -> None:
        indices = min(count, MAX_QUADS) * 6
        gl.glDrawElementsInstancedBaseVertex(
            gl.GL_TRIANGLES, indices, gl.GL_UNSIGNED_INT, 0, instances, 4 * first
        )


class Texture:
    def __init__(self, width: int, height: int) -> None:
        self.name = _generate(gl.glGenTextures)
        self.bind()
        for setting in (gl.GL_TEXTURE_MIN_FILTER, gl.GL_TEXTURE_MAG_FILTER):
            gl.glTexParameteri(gl.GL_TEXTURE_2D, setting, gl.GL_NEAREST)
        for setting in (gl.GL_TEXTURE_WRAP_S, gl.GL_TEXTURE_WRAP_T):
            gl.glTexParameteri(gl.GL_TEXTURE_2D, setting, gl.GL_CLAMP_TO_EDGE)
        self.resize(width, height)

    def bind(self) -> None:
        gl.glBindTexture(gl.GL_TEXTURE_2D, self.name)

    def resize(self, width: int, height: int) -> None:
        self.bind()
        gl.glTexImage2D(
            gl.GL_TEXTURE_2D, 0, gl.GL_RGBA8, width, height, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, None
        )

    def paste(self, x: int, y: int, pixels: Pixels) -> None:
        self.bind()
        pixels = np.ascontiguousarray(pixels)
        height, width = pixels.shape[:2]
        gl.glTexSubImage2D(
            gl.GL_TEXTURE_2D, 0, x, y, width, height, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels.ctypes.data
        )


class Framebuffer:
    """A picture to draw into."""

    def __init__(self) -> None:
        self.texture = Texture(1, 1)
        self._name = _generate(gl.glGenFramebuffers)
        self._depth = _generate(gl.glGenRenderbuffers)
        self._size = (0, 0)

    def begin(self, width: int, height: int) -> None:
        frame = gl.GL_FRAMEBUFFER
        gl.glBindFramebuffer(frame, self._name)
        if self._size != (width, height):
            self._size = width, height
            self.texture.resize(width, height)
            gl.glFramebufferTexture2D(frame, gl.GL_COLOR_ATTACHMENT0, gl.GL_TEXTURE_2D, self.texture.name, 0)
            gl.glBindRenderbuffer(gl.GL_RENDERBUFFER, self._depth)
            gl.glRenderbufferStorage(gl.GL_RENDERBUFFER, gl.GL_DEPTH_COMPONENT24, width, height)
            gl.glFramebufferRenderbuffer(frame, gl.GL_DEPTH_ATTACHMENT, gl.GL_RENDERBUFFER, self._depth)
        gl.glViewport(0, 0, width, height)


def read_window(width: int, height: int) -> Pixels:
    """What has been drawn since the last flip, bottom row first."""
    pixels = np.empty((height, width, 4), np.uint8)
    gl.glReadPixels(0, 0, width, height, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels.ctypes.data)
    return pixels[..., :3]
