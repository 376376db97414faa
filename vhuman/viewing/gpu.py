"""The few OpenGL objects that the window needs. All but models live as long as its context."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from PIL import Image
from pyglet import gl
from pyglet.graphics.shader import Shader, ShaderException

from ..body.figure import Skin

UNITS = {"image": 0, "matrices": 1, "near_map": 2, "far_map": 3}  # the texture unit of each sampler
SHADOW_SIDE = 2048


class Program:
    def __init__(self, vertex: str, fragment: str) -> None:
        # pyglet's ShaderProgram does not know shadow samplers, so the linking is done here.
        self._shaders = Shader(vertex, "vertex"), Shader(fragment, "fragment")
        self._name, linked = gl.glCreateProgram(), gl.GLint()
        for shader in self._shaders:
            gl.glAttachShader(self._name, shader.id)
        gl.glLinkProgram(self._name)
        gl.glGetProgramiv(self._name, gl.GL_LINK_STATUS, linked)
        if not linked.value:
            log = ctypes.create_string_buffer(1024)
            gl.glGetProgramInfoLog(self._name, len(log), None, log)
            raise ShaderException(log.value.decode(errors="replace"))
        self.use()
        for name, unit in UNITS.items():
            gl.glUniform1i(self._location(name), unit)

    def use(self, **uniforms: np.ndarray) -> None:
        """Make the program current, and set 3-vectors and 3×3 or 4×4 matrices."""
        gl.glUseProgram(self._name)
        for name, value in uniforms.items():
            data = (gl.GLfloat * value.size)(*value.ravel())
            if value.ndim == 1:
                gl.glUniform3fv(self._location(name), 1, data)
            else:
                setter = gl.glUniformMatrix3fv if len(value) == 3 else gl.glUniformMatrix4fv
                setter(self._location(name), 1, gl.GL_TRUE, data)

    def _location(self, name: str) -> int:
        return gl.glGetUniformLocation(self._name, name.encode())


class GpuModel:
    """Skins that follow one set of matrices."""

    def __init__(self, skins: Sequence[Skin], *, overlay: bool = False) -> None:
        self._parts = [_Part(skin, overlay) for skin in skins if len(skin.surface.faces)]
        self._matrices = _texture(gl.GL_NEAREST, gl.GL_NEAREST)

    def pose(self, matrices: np.ndarray) -> None:
        data = np.ascontiguousarray(matrices, np.float32)
        _bind("matrices", self._matrices)
        gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA32F, 4, len(data), 0, gl.GL_RGBA, gl.GL_FLOAT, data.ctypes.data)

    def draw(self, program: Program) -> None:
        _bind("matrices", self._matrices)
        for part in self._parts:
            program.use(finish=part.finish)
            _bind("image", part.image)
            gl.glBindVertexArray(part.array)
            gl.glDrawElements(gl.GL_TRIANGLES, part.count, gl.GL_UNSIGNED_INT, 0)

    def delete(self) -> None:
        _delete(gl.glDeleteTextures, self._matrices, *(part.image for part in self._parts))
        _delete(gl.glDeleteVertexArrays, *(part.array for part in self._parts))
        _delete(gl.glDeleteBuffers, *(buffer for part in self._parts for buffer in part.buffers))


class ShadowMap:
    def __init__(self, sampler: str) -> None:
        self._sampler, self._depths = sampler, _texture(gl.GL_LINEAR, gl.GL_LINEAR)
        flat, side = gl.GL_TEXTURE_2D, SHADOW_SIDE
        gl.glTexImage2D(flat, 0, gl.GL_DEPTH_COMPONENT24, side, side, 0, gl.GL_DEPTH_COMPONENT, gl.GL_FLOAT, None)
        gl.glTexParameteri(flat, gl.GL_TEXTURE_COMPARE_MODE, gl.GL_COMPARE_REF_TO_TEXTURE)
        self._target = new(gl.glGenFramebuffers)
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self._target)
        gl.glFramebufferTexture2D(gl.GL_FRAMEBUFFER, gl.GL_DEPTH_ATTACHMENT, flat, self._depths, 0)
        gl.glDrawBuffer(gl.GL_NONE)
        gl.glReadBuffer(gl.GL_NONE)
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, 0)

    def cast(self, models: Sequence[GpuModel], program: Program, box: np.ndarray) -> None:
        """Draw the models' depths, and leave the map bound to its sampler."""
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self._target)
        gl.glViewport(0, 0, SHADOW_SIDE, SHADOW_SIDE)
        gl.glClear(gl.GL_DEPTH_BUFFER_BIT)
        program.use(projection=box)
        for model in models:
            model.draw(program)
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, 0)
        _bind(self._sampler, self._depths)


class _Part:
    def __init__(self, skin: Skin, overlay: bool) -> None:
        surface, material = skin.surface, skin.surface.material
        self.finish = np.array([material.roughness, material.metallic, overlay], float)
        self.count = surface.faces.size
        colors = (np.ones_like(surface.vertices) if surface.colors is None else surface.colors) * material.color
        uv = np.zeros((len(colors), 2)) if surface.uv is None else np.nan_to_num(surface.uv)
        self.array, self.buffers = new(gl.glGenVertexArrays), list[int]()
        gl.glBindVertexArray(self.array)
        for location, values in enumerate([surface.vertices, surface.normals, colors, uv, skin.joints, skin.weights]):
            self.buffers.append(_buffer(gl.GL_ARRAY_BUFFER, np.ascontiguousarray(values, np.float32)))
            gl.glEnableVertexAttribArray(location)
            gl.glVertexAttribPointer(location, values.shape[1], gl.GL_FLOAT, gl.GL_FALSE, 0, 0)
        self.buffers.append(_buffer(gl.GL_ELEMENT_ARRAY_BUFFER, np.ascontiguousarray(surface.faces, np.uint32)))
        gl.glBindVertexArray(0)

        image = Image.new("RGBA", (1, 1), "white")
        if material.texture is not None and surface.uv is not None:
            image = Image.fromarray(material.texture).convert("RGBA")
        largest = gl.GLint()
        gl.glGetIntegerv(gl.GL_MAX_TEXTURE_SIZE, largest)
        image.thumbnail((largest.value, largest.value))
        self.image = _texture(gl.GL_LINEAR_MIPMAP_LINEAR, gl.GL_LINEAR)
        texels = image.tobytes()
        gl.glTexImage2D(
            gl.GL_TEXTURE_2D, 0, gl.GL_SRGB8_ALPHA8, *image.size, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, texels
        )
        gl.glGenerateMipmap(gl.GL_TEXTURE_2D)


def new(generate: Callable[..., Any]) -> int:
    """The name that a glGen… function hands out."""
    name = gl.GLuint()
    generate(1, ctypes.byref(name))
    return name.value


def _texture(shrinking: int, growing: int) -> int:
    name = new(gl.glGenTextures)
    _bind("image", name)
    gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MIN_FILTER, shrinking)
    gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MAG_FILTER, growing)
    return name


def _bind(sampler: str, texture: int) -> None:
    gl.glActiveTexture(gl.GL_TEXTURE0 + UNITS[sampler])
    gl.glBindTexture(gl.GL_TEXTURE_2D, texture)


def _buffer(target: int, data: np.ndarray) -> int:
    gl.glBindBuffer(target, name := new(gl.glGenBuffers))
    gl.glBufferData(target, data.nbytes, data.ctypes.data, gl.GL_STATIC_DRAW)
    return name


def _delete(delete: Callable[..., Any], *names: int) -> None:
    delete(len(names), (gl.GLuint * len(names))(*names))
