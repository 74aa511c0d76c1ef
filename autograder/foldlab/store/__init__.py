"""The results folder: one JSON file per student, and the plots that they saved."""

from foldlab.store.cells import csv_text
from foldlab.store.files import write_file
from foldlab.store.record import Digests, Record, StoredPlot

__all__ = ["Digests", "Record", "StoredPlot", "csv_text", "write_file"]
