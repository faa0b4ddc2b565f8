package host

import (
	"debug/elf"
	"syscall"
)

// releaseExecutable leaves the executable's code and constants to the system's
// cache, from which whatever is used again comes back. Much of it is the
// window's, which a host touches only as it starts.
func releaseExecutable() error {
	file, err := elf.Open("/proc/self/exe")
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	for _, segment := range file.Progs {
		// Only a plain executable is loaded at the addresses that it states.
		if file.Type != elf.ET_EXEC || segment.Type != elf.PT_LOAD || segment.Flags&elf.PF_W != 0 {
			continue
		}
		// Its first and last pages may be shared with a segment that has been written to.
		page := uint64(syscall.Getpagesize())
		start, end := (segment.Vaddr+page-1)/page*page, (segment.Vaddr+segment.Filesz)/page*page
		if _, _, failure := syscall.Syscall(syscall.SYS_MADVISE, uintptr(start), uintptr(max(end, start)-start), syscall.MADV_DONTNEED); failure != 0 {
			return failure
		}
	}
	return nil
}
