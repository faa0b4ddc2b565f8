package host

import (
	"io"
	"io/fs"
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A direct stream never blocks in a system call, so it does not tell Go's
// scheduler of one. Being told wakes a monitor thread, which in a process that
// only passes lines on costs more than the passing.
type direct struct{ raw syscall.RawConn }

// directly takes a stream that is in non-blocking mode.
func directly(stream pollable) io.ReadWriter {
	raw, err := stream.SyscallConn()
	if err != nil {
		return stream
	}
	return direct{raw}
}

// Direct returns the quickest way to use a standard stream. Others may use the
// stream afterwards, so call done to put it back as it was.
func Direct(file *os.File) (stream io.ReadWriter, done func()) {
	if info, err := file.Stat(); err != nil || info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) == 0 {
		return file, func() {}
	}
	fd, err := unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return file, func() {}
	}
	// Neither call can fail on a descriptor that was just made.
	flags, _ := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
	_ = unix.SetNonblock(fd, true)
	polled := os.NewFile(uintptr(fd), file.Name())
	return directly(polled), func() {
		_ = unix.SetNonblock(fd, flags&unix.O_NONBLOCK != 0)
		_ = polled.Close()
	}
}

func (d direct) Read(into []byte) (n int, err error) {
	var failure syscall.Errno
	err = d.raw.Read(func(fd uintptr) bool {
		n, failure = transfer(syscall.SYS_READ, fd, into)
		return failure != syscall.EAGAIN
	})
	switch {
	case err != nil:
		return 0, err
	case failure != 0:
		return 0, os.NewSyscallError("read", failure)
	case n == 0 && len(into) > 0:
		return 0, io.EOF
	}
	return n, nil
}

func (d direct) Write(data []byte) (written int, err error) {
	var failure syscall.Errno
	err = d.raw.Write(func(fd uintptr) bool {
		for failure = 0; failure == 0 && written < len(data); {
			var n int
			n, failure = transfer(syscall.SYS_WRITE, fd, data[written:])
			written += n
		}
		return failure != syscall.EAGAIN
	})
	if err == nil && failure != 0 {
		err = os.NewSyscallError("write", failure)
	}
	return written, err
}

func transfer(call, fd uintptr, data []byte) (int, syscall.Errno) {
	n, _, failure := syscall.RawSyscall(call, fd, uintptr(unsafe.Pointer(unsafe.SliceData(data))), uintptr(len(data)))
	if failure != 0 {
		return 0, failure
	}
	return int(n), 0
}
