//go:build !linux

package host

import (
	"io"
	"os"
)

func directly(stream pollable) io.ReadWriter { return stream }

// Direct returns the quickest way to use a standard stream, which here is the usual one.
func Direct(file *os.File) (stream io.ReadWriter, done func()) { return file, func() {} }
