"""Kinds of exercise, and how an answer is judged and diagnosed. Nothing here knows a lesson."""
