//go:build !linux

package daemon

import "syscall"

// Only Linux has a parent-death signal: elsewhere a crashed parent leaves its servers behind.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true}
}
