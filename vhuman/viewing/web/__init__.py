"""The live stage: a running scene, served to browsers and engines."""
