// How near each play came to its aims.
