package localpg

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"os/user"
	"strconv"
	"syscall"
)

// account is who the server runs as. PostgreSQL refuses to run as root, so
// root picks another account; for anyone else it is the zero value, themselves.
type account struct{ other *syscall.Credential }

// accountFor picks, for root, the owner of the first of paths that is not
// root's, or else an unprivileged system account.
func accountFor(paths ...string) (account, error) {
	if os.Geteuid() != 0 {
		return account{}, nil
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			if stat, ok := info.Sys().(*syscall.Stat_t); ok && stat.Uid != 0 {
				return account{&syscall.Credential{Uid: stat.Uid, Gid: stat.Gid}}, nil
			}
		}
	}
	for _, name := range []string{"clienterrors", "postgres", "nobody"} {
		if u, err := user.Lookup(name); err == nil {
			uid, uidErr := strconv.ParseInt(u.Uid, 10, 64)
			gid, gidErr := strconv.ParseInt(u.Gid, 10, 64)
			return account{&syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}}, errors.Join(uidErr, gidErr) // nobody is -2 on macOS
		}
	}
	return account{}, errors.New("PostgreSQL does not run as root: create the user clienterrors, or run as another user")
}

// give makes path the account's own.
func (a account) give(path string) error {
	if a.other == nil {
		return nil
	}
	return os.Lchown(path, int(a.other.Uid), int(a.other.Gid))
}

// command runs a program as the account, out of reach of the terminal's
// Ctrl-C, and with none of our environment: that holds secrets.
func (a account) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = "/"
	cmd.Env = []string{"PATH=/usr/bin:/bin", "LC_ALL=C", "TZ=UTC"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Credential: a.other}
	return cmd
}

// handDir returns the name by which cmd reaches the open directory dir.
func (a account) handDir(cmd *exec.Cmd, dir *os.File) string {
	if a.other == nil || !hasProcFS {
		return dir.Name()
	}
	// A path through a descriptor skips the parents, which may be root's
	// alone. So the server needs no capability, and no mode is loosened.
	cmd.ExtraFiles = append(cmd.ExtraFiles, dir)
	return "/proc/self/fd/" + strconv.Itoa(2+len(cmd.ExtraFiles))
}
