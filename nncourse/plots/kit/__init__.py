"""The style, the picture, and the pieces of figures that many lessons share."""
