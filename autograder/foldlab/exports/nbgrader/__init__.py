"""nbgrader: a course folder, and the exporter that `nbgrader autograde` runs for a lab."""
