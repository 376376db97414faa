"""glTF's older specular-glossiness materials, which Sketchfab's downloads have, in the metallic-roughness model."""

from __future__ import annotations

from ..gltf_builder import Json
from .gltf_checks import found

_EXTENSION = "KHR_materials_pbrSpecularGlossiness"
_DARK = 0.1  # the diffuse colour of a metal is no brighter than this


def add_metallic_roughness(document: Json) -> None:
    """Give each such material the core model's fields that it lacks, in place."""
    for _, material in found(document, "materials.*"):
        if (given := material.get("extensions", {}).get(_EXTENSION)) is None:
            continue
        diffuse, specular = given.get("diffuseFactor", [1, 1, 1, 1]), given.get("specularFactor", [1, 1, 1])
        mapped = "specularGlossinessTexture" in given  # its factors then say little
        metal = not mapped and max(diffuse[:3]) < _DARK < max(specular)
        model = {
            "baseColorFactor": [*specular, diffuse[3]] if metal else diffuse,
            "metallicFactor": int(metal),
            "roughnessFactor": 1 - given.get("glossinessFactor", 1) * (0.5 if mapped else 1),
        }
        if "diffuseTexture" in given:
            model["baseColorTexture"] = given["diffuseTexture"]
        material["pbrMetallicRoughness"] = model | material.get("pbrMetallicRoughness", {})
