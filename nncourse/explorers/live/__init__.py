"""The one mechanism behind every explorer: controls, quick redrawing, and the widgets."""
