"""Draws the world: one call for each patch of ground, and one for all copies of each model.

The picture is drawn small, outlined and then enlarged. That makes it pixel art, and keeps software
OpenGL fast.
"""

import math
from collections.abc import Mapping

import numpy as np
from pyglet import gl

from clients.desktop.art.models import ModelName, model_named
from clients.desktop.art.palette import INK
from clients.desktop.art.shapes import SMALLEST_UNIT_SIDE, Floats, vertices
from clients.desktop.render import gpu, shaders
from clients.desktop.render.camera import Camera
from clients.desktop.scene.frame import INSTANCE_FLOATS, Frame
from clients.desktop.scene.patches import Patch

# How far towards the eye each is drawn, in tiles: a tree must not hide a unit, nor the ground a mark.
_UNIT_PULL, _MARK_PULL = 0.9, 0.05


class Renderer:
    def __init__(self) -> None:
        self._model_program = gpu.program(shaders.MODEL_VERTEX, shaders.MODEL_FRAGMENT)
        self._ground_program = gpu.program(shaders.GROUND_VERTEX, shaders.GROUND_FRAGMENT)
        self._outline_program = gpu.program(shaders.FULLSCREEN_VERTEX, shaders.OUTLINE_FRAGMENT)
        self._enlarge_program = gpu.program(shaders.FULLSCREEN_VERTEX, shaders.ENLARGE_FRAGMENT)
        self._models = gpu.Quads((3, 3, 4, 1), instance_inputs=3)
        self._ground = gpu.Quads((3, 2))
        self._instances = gpu.Buffer()
        self._vertices = np.zeros((0, 11), np.float32)
        self._spans: dict[ModelName, tuple[int, int]] = {}
        self._textures: dict[Patch, gpu.Texture] = {}
        self._spare_textures: list[gpu.Texture] = []
        self._plain, self._outlined = gpu.Framebuffer(), gpu.Framebuffer()

    def draw(self, frame: Frame, camera: Camera) -> None:
        pixel = camera.pixel
        width, height = (2 * (side // pixel // 2 + 3) for side in (camera.width, camera.height))
        # The flat view is drawn on whole pixels of the art, and scrolls by moving the enlarged picture.
        focus_x, focus_y = (round(each * camera.grid) / camera.grid for each in (camera.x, camera.y))
        matrix = tuple(camera.matrix(width * pixel, height * pixel).T.ravel().tolist())
        for program in (self._ground_program, self._model_program):
            program["matrix"] = matrix
            program["focus"] = focus_x - 0.001, focus_y - 0.001, camera.z
            program["sight"] = frame.sight
        cos, sin = math.cos(camera.yaw), math.sin(camera.yaw)
        self._model_program["sun"] = -0.4 * cos - 0.36 * sin, -0.4 * sin + 0.36 * cos, 0.84

        self._plain.begin(width, height)
        gl.glClearColor(*INK, 0)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)
        gl.glDisable(gl.GL_BLEND)
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glEnable(gl.GL_CULL_FACE)
        # Nearest first, so that what they hide is never shaded.
        self._draw_layer(frame.solids, camera, _UNIT_PULL)
        self._draw_layer(frame.scenery, camera, 0)
        self._draw_ground(frame, camera)
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFuncSeparate(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA, gl.GL_ZERO, gl.GL_ONE)
        gl.glDepthMask(False)
        self._draw_layer(frame.marks, camera, _MARK_PULL)
        gl.glDepthMask(True)
        gl.glDisable(gl.GL_BLEND)
        gl.glDisable(gl.GL_CULL_FACE)
        gl.glDisable(gl.GL_DEPTH_TEST)

        self._outlined.begin(width, height)
        self._outline_program.use()
        self._ground.bind()
        self._plain.texture.bind()
        gl.glDrawArrays(gl.GL_TRIANGLE_STRIP, 0, 4)

        left = (camera.width - width * pixel) / 2 + (focus_x - camera.x) * camera.tile_pixels
        bottom = (camera.height - height * pixel) / 2 - (focus_y - camera.y) * camera.tile_pixels
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, 0)
        gl.glViewport(round(left), round(bottom), width * pixel, height * pixel)
        self._enlarge_program.use()
        self._outlined.texture.bind()
        gl.glDrawArrays(gl.GL_TRIANGLE_STRIP, 0, 4)
        gl.glFlush()  # So that this is drawn while the panels are laid out.

    def _draw_ground(self, frame: Frame, camera: Camera) -> None:
        for patch in self._textures.keys() - set(frame.patches):
            self._spare_textures.append(self._textures.pop(patch))
        program = self._ground_program
        program["level_height"], program["time"] = camera.level_height, frame.time * 0.4 % 1
        program.use()
        self._ground.bind()
        if frame.patches:
            self._ground.vertices.fill(np.concatenate([patch.vertices for patch in frame.patches]))
        first = 0
        for patch in frame.patches:
            if patch not in self._textures:
                spare = self._spare_textures
                self._textures[patch] = spare.pop() if spare else gpu.Texture(*patch.picture.shape[:2])
                self._textures[patch].paste(0, 0, patch.picture)
            self._textures[patch].bind()
            count = len(patch.vertices) // 4
            self._ground.draw(first, count)
            first += count

    def _draw_layer(
        self, layer: Mapping[ModelName, Floats | list[float]], camera: Camera, pull: float
    ) -> None:
        if not layer:
            return
        self._model_program["eye"] = (*camera.eye, pull)
        self._model_program.use()
        self._models.bind()
        batches = [
            (gpu.packed(each) if isinstance(each, list) else each).reshape(-1, INSTANCE_FLOATS)
            for each in layer.values()
        ]
        self._instances.fill(np.concatenate(batches))
        first = 0
        for name, batch in zip(layer, batches, strict=True):
            span = self._spans.get(name) or self._load(name)
            self._instances.feed(4, (4, 4, 4), first)
            self._models.draw(*span, len(batch))
            first += len(batch)

    def _load(self, name: ModelName) -> tuple[int, int]:
        added = vertices(model_named(name), SMALLEST_UNIT_SIDE if name[0] in ("base", "turret") else 0)
        self._spans[name] = len(self._vertices) // 4, len(added) // 4
        self._vertices = np.concatenate([self._vertices, added])
        self._models.vertices.fill(self._vertices)
        return self._spans[name]
