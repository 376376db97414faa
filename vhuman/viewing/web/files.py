"""Serving pages and their files."""

from __future__ import annotations

import base64
import hashlib
import json
from pathlib import Path

from aiohttp import web

from ...support.fence import Fence

STATIC = Path(__file__).parent / "static"
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".glb": "model/gltf-binary",
    ".wasm": "application/wasm",
    ".task": "application/octet-stream",
}
_IMPORTS = json.dumps({"imports": {"three": "/stage/three/three.module.min.js", "stage/": "/stage/"}})
_POLICY = (
    "default-src 'self' blob: data:; style-src 'self' 'unsafe-inline'; object-src 'none'; base-uri 'none'; "
    "frame-ancestors 'none'; script-src 'self' 'wasm-unsafe-eval' "
    f"'sha256-{base64.b64encode(hashlib.sha256(_IMPORTS.encode()).digest()).decode()}'"
)
HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def response_for(folder: Path | None, name: str) -> web.StreamResponse:
    """Only a web page's kinds of file, and only from within the folder. A page gets the import map."""
    path = (folder or STATIC) / (name or "index.html")
    try:
        found = folder is not None and path.suffix in _TYPES and Fence([folder]).holds(path) and path.is_file()
    except OSError:
        found = False
    if not found:
        raise web.HTTPNotFound(text="The stage has no such page.")
    headers = {"Cache-Control": "no-cache"}
    if path.suffix != ".html":
        return web.FileResponse(path, headers=headers | {"Content-Type": _TYPES[path.suffix]})
    page = path.read_text(encoding="utf-8").replace("<head>", f'<head><script type="importmap">{_IMPORTS}</script>', 1)
    return web.Response(text=page, content_type="text/html", headers=headers)
