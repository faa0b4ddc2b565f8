package host

import (
	"bufio"
	"context"
	"errors"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"syscall"
)

// The host's files in the data folder.
const (
	socketFile    = "host.sock"
	hostLockFile  = "host.lock"
	startLockFile = "start.lock"
	// LogFile is where a detached host writes what goes wrong.
	LogFile = "host.log"
)

const (
	// A socket's address holds 104 bytes on macOS and 108 elsewhere.
	longestAddress = 100
	readBuffer     = 64 << 10
)

// A Conn is a connection to the socket, with its reader.
type Conn struct {
	*net.UnixConn
	Reader *bufio.Reader
	writer io.Writer
}

type pollable interface {
	io.ReadWriter
	syscall.Conn
}

// newConn reads and writes conn through stream.
func newConn(conn *net.UnixConn, stream io.ReadWriter) *Conn {
	return &Conn{conn, bufio.NewReaderSize(stream, readBuffer), stream}
}

// Write sends all of data, apart from what others write at the same time.
func (c *Conn) Write(data []byte) (int, error) { return c.writer.Write(data) }

// withAddress calls use with an address of the socket in home. Where that path
// is too long for one, it goes through a link that lasts only for the call.
func withAddress[T any](home string, use func(address string) (T, error)) (result T, err error) {
	if address := filepath.Join(home, socketFile); len(address) <= longestAddress {
		return use(address)
	}
	folder, err := os.MkdirTemp(shortTempDir, "bureau")
	if err != nil {
		return result, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	link := filepath.Join(folder, "home")
	if err := os.Symlink(home, link); err != nil {
		return result, err
	}
	return use(filepath.Join(link, socketFile))
}

func dial(ctx context.Context, home string) (*Conn, error) {
	conn, err := withAddress(home, func(address string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", address)
	})
	if err != nil {
		return nil, err
	}
	socket := conn.(*net.UnixConn)
	return newConn(socket, directly(socket)), nil
}

// listen replaces any socket left by a dead host. The caller holds the host's lock.
func listen(home string) (*net.UnixListener, error) {
	path := filepath.Join(home, socketFile)
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	listener, err := withAddress(home, func(address string) (*net.UnixListener, error) {
		return net.ListenUnix("unix", &net.UnixAddr{Name: address, Net: "unix"})
	})
	if err != nil {
		return nil, err
	}
	// By the time this host closes, the path may be another's.
	listener.SetUnlinkOnClose(false)
	return listener, os.Chmod(path, 0o600)
}

// prepareHome makes the data folder, and keeps other users out of it.
func prepareHome(home string) error {
	if err := os.MkdirAll(home, 0o700); err != nil {
		return err
	}
	info, err := os.Stat(home)
	if err != nil || info.Mode().Perm()&0o077 == 0 {
		return err
	}
	return os.Chmod(home, info.Mode().Perm()&0o700)
}
