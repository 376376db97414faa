"""Baking a library of clips on Dask."""
