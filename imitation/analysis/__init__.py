"""From a recording to grasp events: segmentation, classification, and a plot of the timeline."""

from .analyser import Analysis, analyse
from .classifier import Classifier

__all__ = ["Analysis", "Classifier", "analyse"]
