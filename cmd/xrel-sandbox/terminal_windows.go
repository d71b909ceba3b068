package main

// inForeground is always true: Ctrl-C reaches every process on the console.
func inForeground() bool { return true }
