package setup

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// account is a user of this machine.
type account struct {
	name, home string
	// credential is nil for the user who runs setup.
	credential *syscall.Credential
}

// webServerUsers are those that PHP runs as on the common systems.
var webServerUsers = []string{"www-data", "apache", "nginx", "http", "wwwrun", "www"}

func isRoot() bool { return os.Geteuid() == 0 }

func self() account {
	if current, err := user.Current(); err == nil {
		return account{name: current.Username, home: os.Getenv("HOME")}
	}
	return account{name: strconv.Itoa(os.Geteuid()), home: os.Getenv("HOME")}
}

// lookUpAccount takes a name or an id. An id need not be listed, as with files from a container: its group is then gid.
func lookUpAccount(name string, gid uint32) (account, error) {
	found, err := user.Lookup(name)
	if _, notNumber := strconv.ParseUint(name, 10, 32); err != nil && notNumber == nil {
		if found, err = user.LookupId(name); err != nil {
			found, err = &user.User{Username: name, Uid: name, Gid: fmt.Sprint(cmp.Or(gid, nobodyID))}, nil
		}
	}
	if err != nil {
		return account{}, fmt.Errorf("this machine has no user %q", name)
	}
	id := func(text string) uint32 {
		number, _ := strconv.ParseUint(text, 10, 32) // They are numbers on Unix.
		return uint32(number)
	}
	credential := &syscall.Credential{Uid: id(found.Uid), Gid: id(found.Gid)}
	if credential.Uid == 0 {
		return account{}, errors.New("neither the site's PHP nor wptally is run as root: name another user")
	}
	groups, _ := found.GroupIds() // Without them the account can do less, never more.
	for _, group := range groups {
		credential.Groups = append(credential.Groups, id(group))
	}
	return account{name: found.Username, home: cmp.Or(found.HomeDir, "/"), credential: credential}, nil
}

const nobodyID = 65534

// siteOwner is whom root acts as. Links are not followed, or one user could have their code run as another.
func siteOwner(dir, wpConfig, named string) (account, error) {
	if !isRoot() {
		if named != "" && named != self().name {
			return account{}, errors.New("only root can act as another user: leave out --user, or use sudo")
		}
		return self(), nil
	}
	if named != "" {
		return lookUpAccount(named, 0)
	}
	content := filepath.Join(dir, "wp-content")
	for _, path := range []string{dir, wpConfig, content, filepath.Join(content, "uploads")} {
		if info, err := os.Lstat(path); err == nil && statOf(info).Uid != 0 {
			return lookUpAccount(fmt.Sprint(statOf(info).Uid), statOf(info).Gid)
		}
	}
	// Root owns the site, so take the user that its PHP most likely runs as.
	names := webServerUsers
	if info, err := os.Lstat(wpConfig); err == nil {
		if group, err := user.LookupGroupId(fmt.Sprint(statOf(info).Gid)); err == nil {
			names = append([]string{group.Name}, names...)
		}
	}
	for _, name := range names {
		if found, err := lookUpAccount(name, 0); err == nil {
			return found, nil
		}
	}
	return account{}, fmt.Errorf("root owns %s, and its PHP is never run as root: "+
		"name the user that serves it with --user", dir)
}

// do runs file operations with the account's rights, so that it is the kernel that refuses a link to another's files.
// It changes the whole process for that time, and must not be nested.
func (a account) do(operations func() error) (err error) {
	if a.credential == nil {
		return operations()
	}
	ownGroups, err := syscall.Getgroups()
	if err != nil {
		return err
	}
	ownGID := os.Getegid()
	defer func() {
		err = errors.Join(err, syscall.Seteuid(0), syscall.Setegid(ownGID), syscall.Setgroups(ownGroups))
	}()
	var groups []int
	for _, group := range a.credential.Groups {
		groups = append(groups, int(group))
	}
	if err := errors.Join(syscall.Setgroups(groups), syscall.Setegid(int(a.credential.Gid)),
		syscall.Seteuid(int(a.credential.Uid))); err != nil {
		return fmt.Errorf("act as %s: %w", a.name, err)
	}
	return operations()
}

// mayWriteIn says whether the account can add files to a folder.
func (a account) mayWriteIn(dir string) bool {
	return a.do(func() error { return unix.Faccessat(unix.AT_FDCWD, dir, unix.W_OK|unix.X_OK, unix.AT_EACCESS) }) == nil
}

// applyTo makes cmd run as the account. Its own session keeps it from the terminal, which may be root's.
func (a account) applyTo(cmd *exec.Cmd, environment []string) *exec.Cmd {
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: a.credential, Setsid: true}
	cmd.Dir = "/"
	cmd.Env = slices.Concat(environment, []string{"HOME=" + a.home, "USER=" + a.name, "LOGNAME=" + a.name})
	return cmd
}
