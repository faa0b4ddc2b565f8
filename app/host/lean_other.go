//go:build !linux

package host

func releaseExecutable() error { return nil }
