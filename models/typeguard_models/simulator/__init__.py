"""Seeded typists: key timings, skeletons and rendered frames for any text, camera and frame rate.

Desk coordinates are millimetres from the middle of the home row: x to the typist's right, y away from them, z up.
"""
