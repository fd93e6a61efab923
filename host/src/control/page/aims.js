// How near the play is to its aims, above the sliders.
