"""Footsteps, gait, braking and steering, and the stance that solves the legs.

Footfalls are spread along the way, 0.83 hip heights apart at the usual pace. The pelvis goes evenly from each to the
next. Its sway, roll and turn, the chest's counter-turn and the arms' swing are Fourier series over a stride, which grow
with the pace. The trunk leans into starts, stops, curves and climbs, and the head leads into a turn.

A foot strikes with its heel and leaves by its toes. In a turn, the foot that is down pivots on its ball: a quarter turn
takes one step, a half turn two, and one more closes the feet. A halted walk takes one or two more steps, or stops short
if there is no room for them.
"""
