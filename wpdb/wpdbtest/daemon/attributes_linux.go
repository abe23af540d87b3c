package daemon

import "syscall"

// SIGTERM rather than SIGKILL, so that nginx and PHP-FPM take their workers along.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
}
